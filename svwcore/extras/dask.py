"""Training and prediction on a Dask cluster. See docs/scale.md."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from threading import Lock
from typing import Any

from svwcore.errors import ClusterError, MissingExtraError
from svwcore.model import Model
from svwcore.shards import ShardHandle, Shards, SupportsNbytes, ordered_map
from svwcore.training.shuffle import TextShard
from svwcore.version import __version__

try:
    from dask.bag import Bag
    from dask.delayed import delayed
    from distributed import Client, Future, KilledWorker
except ImportError as error:
    raise MissingExtraError("Working on a cluster", "dask") from error

_MAX_ATTEMPTS = 5  # Per shard, before worker failures are treated as permanent.


@contextmanager
def connect(address: str, *, timeout: float = 10.0) -> Iterator[DaskCluster]:
    """Connect to the scheduler at `address` and wait up to `timeout` seconds for a worker."""
    try:
        client = Client(address, timeout=timeout)
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=timeout)
        except TimeoutError:
            raise ClusterError(f"the Dask scheduler at {address} has no workers") from None
        yield DaskCluster(client)


class DaskCluster:
    """The `cluster` argument of `svwcore.train`, over a client that the caller keeps open."""

    def __init__(self, client: Client) -> None:
        for worker, version in client.run(metadata.version, "svwcore", on_error="return").items():
            if version != __version__ and not isinstance(version, OSError):  # OSError: the worker has just exited.
                installed = f"version {version}" if isinstance(version, str) else "none"
                raise ClusterError(f"every worker needs svwcore {__version__}, but {worker} has {installed}")
        self.client = client

    def distribute_shards(self, shards: list[ShardHandle[TextShard]]) -> Shards[TextShard]:
        return _DaskShards(self.client, [_RecoverableFuture(partial(self._scatter_shard, shard)) for shard in shards])

    def _scatter_shard(self, handle: ShardHandle[TextShard]) -> Future:
        shard = handle.get()
        return _scatter_value(self.client, _SizedShard(shard, sum(map(str.__sizeof__, shard.texts))))


def classify(model: Model, texts: Bag, *, field: str = "text") -> Bag:
    """Return a lazy bag of records with `label` and `confidence`. `texts` holds strings, or dicts with `field`."""
    shared_model = delayed(model, name=f"svwcore-model-{model.version}", traverse=False)
    return texts.map_partitions(_classify_partition, shared_model, field)


def _classify_partition(items: Iterable[Any], model: Model, field: str) -> list[dict[str, Any]]:
    records = [item if isinstance(item, dict) else {field: item} for item in items]
    labels, confidences = model.classify(record[field] for record in records)
    return [
        {**record, "label": label, "confidence": confidence}
        for record, label, confidence in zip(records, labels.tolist(), confidences.tolist(), strict=True)
    ]


class _RecoverableFuture:
    """A value on the workers, sent or computed on first use and again after it is lost.

    Dask recovers only what it can recompute from its graph, and texts in the graph would stay in the scheduler's
    memory. They are scattered instead, and recovered from the client's copy, which may be on disk.
    """

    def __init__(self, create_future: Callable[[], Future]) -> None:
        self._create_future = create_future
        self._future: Future | None = None
        self._lock = Lock()

    def get_future(self) -> Future:
        with self._lock:
            if self._future is None or self._future.status in ("cancelled", "error"):
                self._future = self._create_future()
            return self._future

    def take_future(self) -> Future:
        """Return the future and drop this reference, so that workers free the value after its last task."""
        future, self._future = self.get_future(), None
        return future


@dataclass(frozen=True)
class _SizedShard:
    """A shard that reports its size to Dask, which schedules tasks near their data and spills by size."""

    shard: Any
    nbytes: int
    side_output: Any = None

    def __sizeof__(self) -> int:
        return self.nbytes


@dataclass(frozen=True)
class _Call:
    """A function and the arguments common to all shards, which each worker fetches once."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class _DaskShards[T]:
    def __init__(self, client: Client, shards: list[_RecoverableFuture]) -> None:
        self._client = client
        self._shards = shards

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, index: int) -> T:
        shard: T = _retry_on_worker_failure(self._shards[index].get_future).shard
        return shard

    def map[R](self, function: Callable[..., R], *arguments: Any) -> Iterator[R]:
        call = self._scatter_call(function, arguments)
        return self._iter_results(
            lambda index: self._submit(_apply_call, call.get_future(), self._shards[index].get_future())
        )

    def transform[S: SupportsNbytes, N](
        self, function: Callable[..., tuple[S, N]], *arguments: Any, collect: Callable[[N], object] | None = None
    ) -> Shards[S]:
        call = self._scatter_call(function, arguments)

        def create_stages(old: _RecoverableFuture) -> tuple[_RecoverableFuture, _RecoverableFuture]:
            outputs = _RecoverableFuture(lambda: self._submit(_transform_shard, call.get_future(), old.take_future()))
            return outputs, _RecoverableFuture(lambda: self._submit(_drop_side_output, outputs.take_future()))

        outputs, replacements = zip(*map(create_stages, self._shards), strict=True)

        def submit(index: int) -> Future:
            side_output = self._submit(_get_side_output, outputs[index].get_future())
            replacements[index].get_future()
            return side_output

        for side_output in self._iter_results(submit):
            if collect:
                collect(side_output)
        return _DaskShards(self._client, list(replacements))

    def _scatter_call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> _RecoverableFuture:
        return _RecoverableFuture(partial(_scatter_value, self._client, _Call(function, arguments)))

    def _submit(self, function: Callable[..., Any], *futures: Future) -> Future:
        return self._client.submit(function, *futures, pure=False)

    def _iter_results(self, submit: Callable[[int], Future]) -> Iterator[Any]:
        in_flight = 2 * sum(self._client.nthreads().values()) + 1  # Each thread has its next shard waiting.
        return ordered_map(lambda index: _retry_on_worker_failure(partial(submit, index)), range(len(self)), in_flight)


def _retry_on_worker_failure(submit: Callable[[], Future]) -> Any:
    for _ in range(_MAX_ATTEMPTS):
        try:
            return submit().result()
        except (CancelledError, KilledWorker, OSError) as error:
            cause = error
    raise ClusterError(f"the cluster lost the same shard {_MAX_ATTEMPTS} times: {cause}") from cause


def _scatter_value(client: Client, value: _SizedShard | _Call) -> Future:
    return client.scatter([value], hash=False, direct=False)[0]


def _apply_call(call: _Call, sized: _SizedShard) -> Any:
    return call.function(sized.shard, *call.arguments)


def _transform_shard(call: _Call, sized: _SizedShard) -> _SizedShard:
    shard, side_output = _apply_call(call, sized)
    return _SizedShard(shard, shard.nbytes, side_output)


def _drop_side_output(sized: _SizedShard) -> _SizedShard:
    return _SizedShard(sized.shard, sized.nbytes)


def _get_side_output(sized: _SizedShard) -> Any:
    return sized.side_output
