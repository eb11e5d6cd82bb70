"""The built-in objects: an endless numbered catalogue of each kind."""

from salticid.stimuli.mesh import Mesh
from salticid.stimuli.objects.animals import animal
from salticid.stimuli.objects.boats import boat
from salticid.stimuli.objects.cars import car
from salticid.stimuli.objects.faces import face
from salticid.stimuli.objects.planes import plane
from salticid.stimuli.seeding import stream

KINDS = {"car": car, "plane": plane, "boat": boat, "animal": animal, "face": face}

# At equal length a car covers twice a plane's area, and an image's overall contrast would give its class away.
# These radii make the vehicles and animals cover the same area on average. Faces stay larger, to show their features.
_RADII = {"car": 0.7, "plane": 1.0, "boat": 0.9, "animal": 0.87, "face": 0.8}


def build(kind: str, number: int) -> Mesh:
    """Exemplar `number` of a kind, within the unit sphere. The same number always gives the same object."""
    return KINDS[kind](stream(kind, number), number).normalized(_RADII[kind])
