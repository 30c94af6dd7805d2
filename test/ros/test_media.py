from illustrated import assert_media_arrive, illustrated
from ros.lab import Lab


def test_pictures_and_video_reach_the_tablet_node(graph):
    study = illustrated(graph.folder)
    lab = Lab(graph, study).start("study", "tablet").ready()
    assert_media_arrive(lab.url, lab.join("by hand"), study)
