import inspect
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import assert_same, hills

import transect as ts

# Each of these would take from ten seconds to hours.
TANGLE = np.random.default_rng(1).random((400_000, 4))
ENDLESS = {
    "contains": lambda context: ts.contains(
        TANGLE[:2000, :2], np.full((4_000_000, 2), 0.5), context=context
    ),
    "trace": lambda context: ts.trace(
        "+".join(["noise(x, y)"] * 4000), bounds=(0, 0, 9000, 9000), cell=1, context=context
    ),
    "one polygon": lambda context: ts.inflate(TANGLE[:9000, :2], 1, context=context),
    "count": lambda context: ts.Walls(TANGLE, context=context).count(),
    "stream": lambda context: ts.RasterStream(
        np.broadcast_to(np.uint8(0), (100_000_000, 1_000_000)), context=context
    ).isolines(print, 1),
}


def test_every_context_gives_the_same_bytes():
    z = hills(200, 200)
    expected = ts.isobands(z, interval=10)
    for instruction_set in ts.instruction_sets():
        context = ts.Context("cpu", threads=1, instruction_set=instruction_set)
        context = pickle.loads(pickle.dumps(context))
        assert context.last_backend == "auto"
        assert_same(ts.isobands(z, interval=10, context=context), expected)
        assert (context.last_backend, context.threads) == ("cpu", 1)
        assert context.instruction_set == instruction_set
    assert pickle.dumps(ts.Context(time_transfers=True)) != pickle.dumps(ts.Context())


def test_asking_for_a_missing_gpu_gives_the_reason():
    support = ts.cuda_support()
    with pytest.raises(ts.Unavailable, match=support.reason or "no device"):
        ts.Context("cuda", device=len(support.devices))


@pytest.mark.parametrize("options", [{"backend": "gpu"}, {"threads": -1}, {"stream": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ts.Context(**options)


@pytest.mark.parametrize("threads", [1, 0])
@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_ctrl_c_stops_a_long_call(call, threads):
    context = ts.Context("cpu", threads=threads)
    # This thread can send the signal only if the call has released the GIL.
    sender = threading.Timer(0.3, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sender.start()
            call(context)
    finally:
        sender.cancel()
        signal.signal(signal.SIGINT, usual)
    assert len(ts.isolines([[0, 2], [0, 2]], 1, context=context)) == 1


def test_a_signal_handler_that_does_not_raise_lets_the_call_go_on():
    handled = []

    def stop_at_the_third(*_):
        handled.append(True)
        if len(handled) == 3:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise TimeoutError

    usual = signal.signal(signal.SIGALRM, stop_at_the_third)
    try:
        with pytest.raises(TimeoutError):
            signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
            ENDLESS["contains"](None)
    finally:
        signal.signal(signal.SIGALRM, usual)


def test_threads_can_share_a_context_and_an_index():
    z = hills(100, 100)
    walls = ts.Walls(z[:, :4].astype(np.float32))

    def work(_):
        return walls.raycast(z.reshape(-1, 4)), ts.isobands(z, interval=10)

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(16)))
    expected_hits, expected_bands = work(0)
    for hits, bands in results:
        assert_same(hits, expected_hits)
        assert_same(bands, expected_bands)


def test_everything_public_has_a_docstring():
    public = [getattr(ts, name) for name in ts.__all__]
    for owner in filter(inspect.isclass, public[:]):
        members = inspect.getmembers(owner, inspect.isfunction)
        public += [member for name, member in members if not name.startswith("_")]
    assert [item for item in public if not item.__doc__] == []
