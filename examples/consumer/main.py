"""Contours a cone, cuts the ring between two levels into convex pieces, and checks their area."""

import sys

import numpy as np

import transect as ts

rows, columns = np.mgrid[-200:201, -200:201]
ring = ts.isobands(np.hypot(rows, columns), [50, 150])
pieces = ts.decompose(ring, "convex")
area = ts.areas(pieces).sum()
print(f"Transect {ts.__version__}: {len(pieces)} pieces of area {area:.1f}")
sys.exit(0 if abs(area - np.pi * (150**2 - 50**2)) < 10 else 1)
