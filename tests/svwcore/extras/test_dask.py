import os
import signal
import socket
import subprocess
import sys

import dask
import dask.bag
import pytest
from distributed import LocalCluster

import svwcore
from svwcore.errors import ClusterError
from svwcore.extras import dask as extra
from svwcore.learners import LEARNERS
from svwcore.shards import ShardHandle
from svwcore.training.shuffle import TextShard

pytestmark = pytest.mark.usefixtures("small_shards")


def create_local_cluster(workers):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    return LocalCluster(n_workers=workers, threads_per_worker=1, processes=True, **loopback)


@pytest.fixture(scope="module")
def cluster():
    short_timeouts = {"distributed.comm.timeouts.connect": "2s", "distributed.worker.profile.enabled": False}
    with (
        dask.config.set(short_timeouts),
        create_local_cluster(2) as local,
        extra.connect(local.scheduler_address) as connected,
    ):
        yield connected


@pytest.mark.parametrize("method", [name for name, learner in LEARNERS.items() if learner.supports_cluster])
def test_distributed_model_matches_local_model(cluster, two_class_corpus, method):
    texts, labels = (column[:500] for column in two_class_corpus)
    options = {"method": method, **({"epochs": 2, "max_features": 80} if method == "paper" else {})}
    distributed = svwcore.train(iter(texts), iter(labels), cluster=cluster, memory=0, **options)
    assert distributed.to_bytes() == svwcore.train(texts, labels, **options).to_bytes()


@pytest.mark.parametrize("method", [name for name, learner in LEARNERS.items() if not learner.supports_cluster])
def test_cluster_rejects_unsupported_method_before_reading(cluster, method):
    texts = iter(["a", "b"])
    with pytest.raises(svwcore.InputError, match=f"'{method}' cannot run on a cluster; these can: paper, naive-bayes"):
        svwcore.train(texts, [0, 1], method=method, cluster=cluster)
    assert next(texts) == "a"


def test_classify_preserves_order_across_partitions(cluster, register_model):
    texts = ["Yeah, I guess.", "The job runs daily.", "", "Well, you know."] * 3
    labels, confidences = register_model.classify(texts)
    expected = [{"text": t, "label": a, "confidence": c} for t, a, c in zip(texts, labels, confidences, strict=True)]
    assert extra.classify(register_model, dask.bag.from_sequence(texts, npartitions=5)).compute() == expected

    records = dask.bag.from_sequence([{"id": 7, "body": texts[0]}, {"id": 8, "body": ""}], npartitions=2)
    labelled = extra.classify(register_model, records.filter(lambda record: record["body"]), field="body")
    assert labelled.compute() == [{"id": 7, "body": texts[0], "label": "spoken", "confidence": confidences[0]}]


def test_shards_support_indexing_and_propagate_errors(cluster):
    shards = cluster.distribute_shards([ShardHandle(lambda: TextShard(["one"], None, None))])
    assert shards[0].texts == ["one"]
    with pytest.raises(AttributeError, match="missing"):
        list(shards.map(getattr, "missing"))


def test_cluster_rejects_worker_version_mismatch(cluster, monkeypatch):
    monkeypatch.setattr(extra, "__version__", "99.0")
    with pytest.raises(ClusterError, match=rf"needs svwcore 99\.0, but .* has version {svwcore.__version__}"):
        extra.DaskCluster(cluster.client)


def test_training_recovers_from_killed_workers(cluster, two_class_corpus):
    kill_points = [("indexing", 2), ("learning", 2)]

    def kill_busiest_worker(progress):
        if progress[:2] in kill_points:
            kill_points.remove(progress[:2])
            keys_by_worker = cluster.client.has_what()
            busiest = max(keys_by_worker, key=lambda worker: len(keys_by_worker[worker]))
            assert keys_by_worker[busiest]
            pid = cluster.client.run(os.getpid, workers=[busiest])[busiest]
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    options = {"method": "paper", "epochs": 4}
    model = svwcore.train(*two_class_corpus, cluster=cluster, progress=kill_busiest_worker, **options)
    assert not kill_points
    assert model.to_bytes() == svwcore.train(*two_class_corpus, **options).to_bytes()


def test_connect_error_names_unreachable_address():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ClusterError, match=f"cannot reach .* {address}"), extra.connect(address, timeout=0.1):
            pass


def test_connect_times_out_without_workers():
    with (
        create_local_cluster(0) as empty,
        pytest.raises(ClusterError, match="has no workers"),
        extra.connect(empty.scheduler_address, timeout=1),
    ):
        pass


def test_import_error_names_dask_extra():
    code = "import sys; sys.modules['dask'] = None; import svwcore.extras.dask"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[dask]"' in result.stderr.splitlines()[-1]
