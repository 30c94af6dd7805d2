from ros.lab import Lab, printed

STUDY = """
tasks: {t: training}
steps: [quizzes: {task: t, size: 1, confidence: true}]
done: {code: CHANGEME, link: "https://example.org/{participant}"}
"""


def test_a_rating_and_a_persons_link_cross_ros_and_the_node_warns(graph):
    study = graph.folder / "study.yaml"
    study.write_text(STUDY)
    lab = Lab(graph, study).start("study", "tablet").ready()
    assert printed(lab.nodes["study"], r"line 4: done.code: people will be given (\w+)")
    person = lab.join("007")
    assert person.advance("survey")["fields"][0]["anchors"][-1] == "Certain"
    assert person.advance()["link"] == "https://example.org/007"
