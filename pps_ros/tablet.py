"""The `tablet` node: serves the participant's page, and keeps nothing of its own."""

from contextlib import ExitStack

from std_msgs.msg import String

from pps_core.web.addresses import banner, tablet_urls
from pps_core.web.hosting import hosted, listen
from pps_core.web.tablet import tablet_app
from pps_ros.node import LATCHED, Node, run
from pps_ros.study_link import StudyLink


class TabletNode(Node):
    def __init__(self) -> None:
        super().__init__("tablet")
        host = self.parameter("host", "127.0.0.1", "Where to listen; 0.0.0.0 for the network.")
        port = self.parameter("port", 8080, "The page's port; 0 takes any.", low=0, high=65535)
        public_url = self.parameter("public_url", "", "The address for tablets, as behind a proxy.")
        patience = self.parameter(
            "patience", 5.0, "Seconds to wait for the study before replying 503.", low=0.1, high=600
        )
        with ExitStack() as stack:
            listener = stack.enter_context(listen(host, port, "port:="))
            port = listener.getsockname()[1]
            # For the console's QR code: the study node may be on another host.
            urls = String(data="\n".join(tablet_urls(host, port, public_url)))
            self.create_publisher(String, "tablet/urls", LATCHED).publish(urls)
            stack.enter_context(hosted(tablet_app(StudyLink(self, patience)), listener))
            for line in banner(host, port, public_url, hint="host:=0.0.0.0"):
                self.get_logger().info(line)
            self._resources = stack.pop_all()

    def destroy_node(self) -> None:
        self._resources.close()
        super().destroy_node()


def main() -> None:
    run(TabletNode)
