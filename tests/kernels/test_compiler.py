import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from salticid.kernels.compiler import REGISTER_LANES

AVX2_ONLY = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"}


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="AVX2 is an x86 instruction set")
def test_the_other_register_width_compiles_once_for_avx2_and_is_right(tmp_path):
    """The rest of the suite covers this machine's own width, so both are tested on any x86 machine."""
    setup = f"from salticid.kernels import compiler; compiler.REGISTER_LANES = {24 - REGISTER_LANES}; "
    environment = os.environ | AVX2_ONLY | {"NUMBA_CACHE_DIR": str(tmp_path)}

    def python(code):
        done = subprocess.run([sys.executable, "-c", setup + code], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stderr

    warm_up = "from salticid.hierarchy import warm_up; warm_up()"
    assert python(warm_up).count("Compiling the engine") == 1
    tests = ["-q", "-p", "no:cacheprovider", str(Path(__file__).with_name("test_correlation.py"))]
    assert "Compiling" not in python(f"{warm_up}; import pytest; raise SystemExit(pytest.main({tests}))")
