"""The built-in objects: an endless numbered catalogue of each kind."""

from salticid.stimuli.mesh import Mesh
from salticid.stimuli.objects.animals import animal
from salticid.stimuli.objects.boats import boat
from salticid.stimuli.objects.cars import car
from salticid.stimuli.objects.faces import face
from salticid.stimuli.objects.planes import plane
from salticid.stimuli.seeding import stream

KINDS = {"car": car, "plane": plane, "boat": boat, "animal": animal, "face": face}


def build(kind: str, number: int) -> Mesh:
    """Exemplar `number` of a kind, fitted to the unit sphere. The same number always gives the same object."""
    return KINDS[kind](stream(kind, number), number).normalized()
