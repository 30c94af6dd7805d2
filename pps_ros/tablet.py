"""The `tablet` node: serves the participant's page, and keeps no data of its own."""

from contextlib import ExitStack

from std_msgs.msg import Bool, String

from pps_core.web.addresses import banner, tablet_urls
from pps_core.web.hosting import hosted, listen
from pps_core.web.tablet import tablet_app
from pps_ros.node import LATCHED, Node, run
from pps_ros.serving import encryption
from pps_ros.study_link import StudyLink


class TabletNode(Node):
    def __init__(self) -> None:
        super().__init__("tablet")
        self._host = self.parameter("host", "127.0.0.1", "Where to listen; 0.0.0.0 for a network.")
        port = self.parameter("port", 8080, "The page's port; 0 takes any.", low=0, high=65535)
        self._url = self.parameter("public_url", "", "The address for tablets, as behind a proxy.")
        patience = self.parameter(
            "patience", 5.0, "Seconds to wait for the study before replying 503.", low=0.1, high=600
        )
        self._encryption = encryption(self)
        tablet_urls(self._host, port, self._url)  # which refuses a bad address now
        self._listener, self._hosting = listen(self._host, port, "port:="), ExitStack()
        self._link = StudyLink(self, patience)
        # For the console's QR code: the study node may be on another host.
        self._urls = self.create_publisher(String, "tablet/urls", LATCHED)
        self._training: bool | None = None
        if self._encryption.depends_on_study(self._host):
            self.get_logger().info("The page opens once the study node has started.")
            self.create_subscription(Bool, "training", lambda it: self._serve(it.data), LATCHED)
        else:
            self._serve(training=False)

    def destroy_node(self) -> None:
        self._hosting.close()
        self._listener.close()
        super().destroy_node()

    def _serve(self, training: bool) -> None:
        if training == self._training:
            return
        self._hosting.close()
        self._training, port = training, self._listener.getsockname()[1]
        tls = self._encryption.tls(self._host, training, self._url)
        urls = tablet_urls(self._host, port, self._url, secure=bool(tls))
        self._urls.publish(String(data="\n".join(urls)))
        listener = self._hosting.enter_context(self._listener.dup())
        self._hosting.enter_context(hosted(tablet_app(self._link), listener, tls))
        advice = tls.advice(urls) if tls else []
        for line in banner(self._host, port, urls, hint="host:=0.0.0.0") + advice:
            self.get_logger().info(line)


def main() -> None:
    run(TabletNode)
