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

from ._regions import Regions
from ._shapes import Bands, Lines

Batch = TypeVar("Batch", Lines, Bands, Regions)

PART_FILES = "part-*.parquet"
# It is there while parts move, and is no Parquet file. So readers refuse what a kill leaves.
UNFINISHED = PART_FILES.replace("*", "unfinished")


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
        staging = folder.resolve().with_name(f".{folder.name}-{uuid.uuid4().hex}")
        staging.mkdir(parents=True)
        names = [PART_FILES.replace("*", f"{i:06}") for i in range(self.npartitions)]
        try:
            write = dask.delayed(_write_parquet)
            batches = zip(self._partitions.to_delayed(), names, strict=True)
            dask.compute(*(write(batch, staging / name, crs) for batch, name in batches), **options)
        except BaseException:
            shutil.rmtree(staging, ignore_errors=True)
            raise
        _replace_parts(folder, staging)
        return [folder / name for name in names]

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
    with path.open("wb") as file:
        pyarrow.parquet.write_table(table.replace_schema_metadata({"geo": json.dumps(geo)}), file)
        file.flush()
        os.fsync(file.fileno())


def _replace_parts(folder: Path, staging: Path) -> None:
    """Moves the old parts aside and the new ones in. `staging` stays only if that is half done."""
    aside = staging / "old"
    marker = folder / UNFINISHED
    old = [part for part in folder.glob(PART_FILES) if part != marker]
    moves = [(part, aside / part.name) for part in old]
    moves += [(part, folder / part.name) for part in staging.glob(PART_FILES)]
    was_unfinished = marker.exists()
    begun = []
    try:
        aside.mkdir()
        folder.mkdir(exist_ok=True)
        with marker.open("a") as file:
            file.write(f"The parts were being replaced. Those that are missing lie in {staging}\n")
        for source, target in moves:
            begun.append((source, target))
            shutil.move(source, target)
    except BaseException:
        for source, target in reversed(begun):
            if source.exists():
                target.unlink(missing_ok=True)  # A copy between file systems was cut short.
            else:
                shutil.move(target, source)
        if not was_unfinished and marker.exists():
            marker.unlink()
        shutil.rmtree(staging, ignore_errors=True)
        raise
    marker.unlink()
    shutil.rmtree(staging, ignore_errors=True)
