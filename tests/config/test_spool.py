from concurrent.futures import ThreadPoolExecutor

from kombu import Connection


def connect(folder):
    return Connection("localhost", transport="config.spool:Transport", transport_options={"folder": str(folder)})


def test_each_message_arrives_whole_while_others_are_being_written(tmp_path):
    def send(sender):
        with connect(tmp_path) as connection, connection.SimpleQueue("work") as queue:
            for number in range(100):
                queue.put([sender, number, "x" * 20_000])

    (tmp_path / "0-emptied-by-a-power-cut.work.msg").touch()
    with connect(tmp_path) as connection, ThreadPoolExecutor() as senders:
        queue = connection.SimpleQueue("work", no_ack=True)
        sent = senders.map(send, range(3))
        received = [tuple(queue.get(timeout=30).payload[:2]) for _ in range(300)]
        list(sent)

    assert sorted(received) == [(sender, number) for sender in range(3) for number in range(100)]
    assert list(tmp_path.iterdir()) == []
