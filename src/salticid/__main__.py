from salticid.cli import main

main()
