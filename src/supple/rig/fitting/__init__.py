"""Placing a humanoid skeleton inside a bare mesh."""

from supple.rig.fitting.fit import Fit, fit_biped

__all__ = ["Fit", "fit_biped"]
