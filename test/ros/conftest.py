import pytest
from ros import workspace

workspace.activate()  # before the tests are collected, since they import the built interfaces


@pytest.fixture
def graph(tmp_path):
    from ros.graph import Graph

    with Graph(tmp_path) as graph:
        yield graph
    for process in graph.processes:
        print(f"--- {process.log.name}\n{process.output}")
