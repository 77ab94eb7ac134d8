"""Exact batch 2D geometry: segment tests, clips, contours and polygon decomposition.

Calls take NumPy arrays, or CuPy, PyTorch and JAX arrays through DLPack, and give the same bytes on
the CPU and on a GPU. `transect.dask` spreads the work over a cluster.
"""

from . import _core
from ._arguments import to_device
from ._bake import Baked, bake
from ._booleans import (
    crop,
    difference,
    dissolve,
    intersection,
    overlay,
    symmetric_difference,
    union,
)
from ._clip import ConvexPolygons, clip
from ._context import Context, CudaDevice, CudaSupport, GpuCounts, cuda_support, instruction_sets
from ._contours import isobands, isolines, levels_at_interval, value_range
from ._decompose import decompose, triangulate
from ._device import DeviceArray
from ._distance_field import DistanceField, distance_field
from ._errors import Error, ExpressionError, InvalidInput, OutOfDeviceMemory, Unavailable
from ._indexes import ConvexIndex, PolygonIndex
from ._matches import BitMatrix, Matches
from ._measure import (
    areas,
    bounds,
    centroids,
    contains,
    extreme_vertices,
    inspect,
    lengths,
    signed_areas,
    windings,
)
from ._pairs import classify, intersect, segment_distances
from ._polygons import rectangle, regular_polygon
from ._rasters import GeoTransform
from ._records import (
    Bodies,
    Classes,
    Clips,
    ClipStatus,
    Intersections,
    NearestWalls,
    Place,
    RayHits,
    Side,
    SweepHits,
)
from ._regions import Regions, regions
from ._relations import Relation, among
from ._reshape import convex_hull, cut, inflate, minkowski_sum, simplify, transformed
from ._shapes import Bands, LinePieces, Lines, OverlayPieces, Pieces, Polygons, Region, Triangles
from ._smooth import smooth
from ._streaming import RasterStream
from ._trace import Expression, trace
from ._walls import Walls, join

__version__: str = _core.version()

__all__ = [
    "Baked",
    "Bands",
    "BitMatrix",
    "Bodies",
    "Classes",
    "ClipStatus",
    "Clips",
    "Context",
    "ConvexIndex",
    "ConvexPolygons",
    "CudaDevice",
    "CudaSupport",
    "DeviceArray",
    "DistanceField",
    "Error",
    "Expression",
    "ExpressionError",
    "GeoTransform",
    "GpuCounts",
    "Intersections",
    "InvalidInput",
    "Lines",
    "Matches",
    "NearestWalls",
    "OutOfDeviceMemory",
    "Pieces",
    "Place",
    "PolygonIndex",
    "Polygons",
    "RasterStream",
    "RayHits",
    "Region",
    "Regions",
    "Relation",
    "Side",
    "SweepHits",
    "Triangles",
    "Unavailable",
    "Walls",
    "among",
    "areas",
    "bake",
    "bounds",
    "classify",
    "clip",
    "contains",
    "cuda_support",
    "cut",
    "decompose",
    "distance_field",
    "extreme_vertices",
    "inflate",
    "inspect",
    "instruction_sets",
    "intersect",
    "isobands",
    "isolines",
    "join",
    "levels_at_interval",
    "rectangle",
    "regions",
    "regular_polygon",
    "segment_distances",
    "signed_areas",
    "simplify",
    "smooth",
    "to_device",
    "trace",
    "transformed",
    "triangulate",
    "value_range",
    "windings",
    "crop",
    "difference",
    "dissolve",
    "intersection",
    "overlay",
    "symmetric_difference",
    "union",
    "centroids",
    "lengths",
    "convex_hull",
    "minkowski_sum",
    "LinePieces",
    "OverlayPieces",
]
