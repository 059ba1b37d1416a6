"""A small built-in library, made from freely licensed photos and a clip that ship in other packages."""

from tapseek.demo.calibration import calibration_pictures
from tapseek.demo.examples import EXAMPLES, Example
from tapseek.demo.library import write_library

__all__ = ["EXAMPLES", "Example", "calibration_pictures", "write_library"]
