"""Results that stay spread over a cluster."""

import json
import os
import shutil
import uuid
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path
from typing import Any, Generic, TypeVar

import dask
import numpy as np
from dask.bag.core import Bag

from ._shapes import Bands, Lines

Batch = TypeVar("Batch", Lines, Bands)

PART_FILES = "part-*.parquet"


class Partitioned(Generic[Batch]):
    """Whole lines or polygons in batches, which are made when they are asked for."""

    def __init__(self, partitions: Bag) -> None:
        self._partitions = partitions

    @property
    def npartitions(self) -> int:
        """The number of batches. Some may be empty."""
        return int(self._partitions.npartitions)

    def to_bag(self) -> Bag:
        """A Dask bag of the batches."""
        return self._partitions.map(attrgetter("shapes"))

    def map(self, function: Callable[[Batch], Any]) -> Bag:
        """A Dask bag of the function's value for each batch."""
        return self.to_bag().map(function)

    def persist(self, **options: Any) -> "Partitioned[Batch]":
        """Makes the batches and keeps them on the workers. The options are Dask's."""
        return Partitioned(self._partitions.persist(**options))

    def compute(self, **options: Any) -> Batch:
        """Brings everything here, as one batch with the very bytes of a single-machine run."""
        shapes, keys = zip(*self._partitions.compute(**options), strict=True)
        whole: Batch = type(shapes[0]).concatenate(shapes)
        return whole.take(np.lexsort(np.concatenate(keys).T[::-1]))

    def to_parquet(
        self,
        folder: str | os.PathLike[str],
        *,
        crs: Any = None,
        overwrite: bool = False,
        **options: Any,
    ) -> list[Path]:
        """Writes a GeoParquet file for each batch, and returns their paths.

        The files appear once all are written, so a failed run leaves the folder as it was.

        Args:
            folder: One that the workers and this process all see.
            crs: Anything that `pyproj.CRS` takes. By default it is written as unknown.
            overwrite: Replace the part files that the folder already has.
            options: Dask's.
        """
        folder = Path(folder).absolute()
        if not overwrite and any(folder.glob(PART_FILES)):
            raise FileExistsError(f"{folder} already has part files; pass overwrite=True")
        if crs is not None:
            import pyproj

            crs = pyproj.CRS(crs).to_json_dict()
        staging = folder.with_name(f".{folder.name}-{uuid.uuid4().hex}")
        staging.mkdir(parents=True)
        names = [PART_FILES.replace("*", f"{i:06}") for i in range(self.npartitions)]
        try:
            write = dask.delayed(_write_parquet)
            batches = zip(self._partitions.to_delayed(), names, strict=True)
            dask.compute(*(write(batch, staging / name, crs) for batch, name in batches), **options)
            folder.mkdir(exist_ok=True)
            for old in list(folder.glob(PART_FILES)):
                old.unlink()
            return [Path(shutil.move(staging / name, folder / name)) for name in names]
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def __repr__(self) -> str:
        return f"<Partitioned: {self.npartitions:,} batches>"


def _write_parquet(partition: list[Any], path: Path, crs: dict[str, Any] | None) -> None:
    import pyarrow
    import pyarrow.parquet
    import shapely

    shapes = partition[0].shapes
    column = {
        "encoding": "WKB",
        "geometry_types": ["LineString" if isinstance(shapes, Lines) else "Polygon"],
        "crs": crs,
    }
    if len(shapes):
        column["bbox"] = [*shapes.coords.min(axis=0).tolist(), *shapes.coords.max(axis=0).tolist()]
    geo = {"version": "1.1.0", "primary_column": "geometry", "columns": {"geometry": column}}
    geometry = pyarrow.array(shapely.to_wkb(shapes.to_shapely()), pyarrow.large_binary())
    table = pyarrow.table({**shapes.columns(), "geometry": geometry})
    pyarrow.parquet.write_table(table.replace_schema_metadata({"geo": json.dumps(geo)}), path)
