"""freshet-cluster, on real Dask workers on this machine."""

import contextlib
import subprocess
import time

import psutil
import pytest
from distributed import LocalCluster

SMALL = ["--dimensions", "16", "--slots", "256"]


@pytest.fixture(scope="module")
def corpus(freshet, tmp_path_factory):
    """Three files. The later ones replace the first articles of the earlier ones, under the same revision."""
    folder = tmp_path_factory.mktemp("corpus")
    for seed, articles in enumerate((600, 300, 100), start=1):
        with open(folder / f"{seed}.jsonl", "w") as file:
            command = [freshet.beside("generate-corpus"), str(articles), str(articles * 100), str(seed)]
            subprocess.run(command, stdout=file, check=True)
    return folder


def start(freshet, *arguments):
    command = [freshet.beside("freshet-cluster"), *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def single_ingest(freshet, store, source):
    freshet.run("ingest", store, source, *SMALL)
    return freshet.fingerprint(store)


def freeze_a_task(cluster, run):
    """Waits for a worker to be running freshet, and holds it there."""
    while run.poll() is None:
        for nanny in cluster.workers.values():
            for task in psutil.Process(nanny.pid).children():
                with contextlib.suppress(psutil.NoSuchProcess):
                    if task.name() == "freshet":
                        task.suspend()
                        return psutil.Process(nanny.pid), task
        time.sleep(0.005)
    pytest.fail(f"no task was seen: {run.stderr.read()}")


def test_a_killed_worker_leaves_the_fingerprint_of_a_single_ingest(freshet, corpus, tmp_path):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "local")}
    (tmp_path / "shared").mkdir()
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        options = ["--scheduler", cluster.scheduler_address, "--shared", tmp_path / "shared", "--threads", 1]
        run = start(freshet, tmp_path / "merged", corpus, *options, "--shards", 5, "--fan-in", 2, "--", *SMALL)
        worker, task = freeze_a_task(cluster, run)
        worker.kill()
        _, errors = run.communicate(timeout=240)

    assert run.returncode == 0, errors
    assert freshet.fingerprint(tmp_path / "merged") == single_ingest(freshet, tmp_path / "single", corpus)
    assert freshet.json("info", tmp_path / "merged")["settled"]
    assert not task.is_running() or task.status() == psutil.STATUS_ZOMBIE
    assert list((tmp_path / "shared").iterdir()) == []


def test_without_a_scheduler_it_starts_its_own_workers(freshet, corpus, tmp_path):
    run = start(freshet, tmp_path / "merged", corpus / "1.jsonl", "--", *SMALL)
    _, errors = run.communicate(timeout=240)
    assert run.returncode == 0, errors
    assert freshet.fingerprint(tmp_path / "merged") == single_ingest(freshet, tmp_path / "single", corpus / "1.jsonl")


def test_a_failing_shard_fails_the_run_with_its_message_and_leaves_nothing(freshet, tmp_path):
    run = start(freshet, tmp_path / "merged", tmp_path / "absent.jsonl", "--workers", 1)
    _, errors = run.communicate(timeout=240)
    assert run.returncode == 1
    assert "freshet-cluster: ingest exited with" in errors and "absent.jsonl" in errors
    assert list(tmp_path.iterdir()) == []
