"""The sizes of the simulated bodies, for drawing them. Each is set beside the kernel that uses it."""

from animat.tasks._bodies._cart import HALF_LENGTHS, TRACK_LIMIT
from animat.tasks._bodies._hexapod import JOINT_ASIDE, JOINT_SPACING
from animat.tasks._bodies._legs import MAX_TRAIL
from animat.tasks._bodies._visual_categorization import (
    HALF_DIAGONAL,
    RADIUS,
    RAY_LENGTH,
    RAYS,
    SENSOR_AT_CONTACT,
    START_HEIGHT,
)

__all__ = [
    "HALF_DIAGONAL",
    "HALF_LENGTHS",
    "JOINT_ASIDE",
    "JOINT_SPACING",
    "MAX_TRAIL",
    "RADIUS",
    "RAYS",
    "RAY_LENGTH",
    "SENSOR_AT_CONTACT",
    "START_HEIGHT",
    "TRACK_LIMIT",
]
