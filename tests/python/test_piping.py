"""A program with no client at all."""

import subprocess

from support import Watch


def test_json_lines_piped_into_publish_raise_alerts_while_the_pipe_is_open(watch: Watch) -> None:
    monitor = watch()
    with subprocess.Popen(["termos", "publish", "-", "--to", monitor.endpoint], stdin=subprocess.PIPE,
                          text=True) as publish:
        for number, t in enumerate((0, 10), 1):
            print(f'{{"t":{t},"event":"send","node":"car","name":"request","id":{t},"fields":{{"seq":{t}}}}}',
                  f'{{"t":{t},"event":"receive","node":"station","name":"request","id":{t}}}',
                  f'{{"t":{t + 2.001},"event":"tick"}}', sep="\n", file=publish.stdin, flush=True)
            monitor.await_log(f"FAIL #{number} reply at t={t + 2} ")
    assert publish.returncode == 0
    assert monitor.status() == 1
