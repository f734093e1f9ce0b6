"""Each console's class, by the name in its spec."""

from .chassis import Chassis
from .studio2 import Console
from .studio3 import Studio3
from .visicom import Visicom

CLASSES: dict[str, type[Chassis]] = {
    each.machine_spec.name: each for each in (Console, Studio3, Visicom)
}
