"""first_response.py STARTS PAGE COMMAND...: times a proxy from its launch to its first answer."""

import http.client
import statistics
import subprocess
import sys
import threading
import time


def seconds_to_first_response(command: list[str], page: str) -> float:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as host:
        watchdog = threading.Timer(60, host.kill)
        watchdog.start()
        try:
            # Waiting for a line takes no processor time from the host, as polling its port would.
            listening = next((it for it in host.stdout or () if it.startswith("Listening on")), None)
            if listening is None:
                sys.exit("the host never listened")
            client = http.client.HTTPConnection(listening.split()[-1])
            client.request("GET", "/")
            body = client.getresponse().read().decode()
            elapsed = time.perf_counter() - began
            client.close()
        finally:
            watchdog.cancel()
            host.terminate()
    if body.strip() != page:
        sys.exit(f"the host answered {body!r}")
    return elapsed


starts, page, *command = sys.argv[1:]
seconds_to_first_response(command, page)  # fills the file cache
times = [seconds_to_first_response(command, page) for _ in range(int(starts))]
print(
    f"First response after {statistics.median(times):.2f} s: the median of {starts} starts,"
    f" from {min(times):.2f} to {max(times):.2f}"
)
