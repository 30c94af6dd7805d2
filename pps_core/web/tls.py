"""HTTPS for a training on a network, from the user's certificate or from one that is made here."""

import hashlib
import os
import socket
import ssl
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from ipaddress import ip_address
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from pps_core.errors import InputError
from pps_core.web.addresses import is_loopback, tablet_urls

LIFE = timedelta(days=820)  # iPads refuse a certificate that lasts over 825 days
RENEWAL = timedelta(days=790)
AUTHORITY = "certificate.crt"  # the route from which a tablet installs it


@dataclass(frozen=True)
class Tls:
    context: ssl.SSLContext
    authority: bytes = b""  # of a certificate that was made here, in DER

    def advice(self, urls: Sequence[str]) -> list[str]:
        """Lines to print at the start."""
        if not (self.authority and urls):
            return []
        digest = hashlib.sha256(self.authority).digest().hex(" ").upper()
        return [
            f"Once on each tablet, install {urls[0]}{AUTHORITY} as a trusted certificate.",
            f"  Its SHA-256 fingerprint must be {digest}",
        ]


@dataclass(frozen=True)
class Encryption:
    """What the user has asked for."""

    certificate: str = ""  # a PEM file, which may also hold the key
    key: str = ""
    plain: bool = False

    def __post_init__(self) -> None:
        if self.plain and self.certificate:
            raise InputError("a certificate is given, and so is plain HTTP; leave one out")
        if self.key and not self.certificate:
            raise InputError("a key is given without its certificate; give both")

    def depends_on_study(self, host: str) -> bool:
        return not (self.plain or self.certificate or is_loopback(host))

    def tls(self, host: str, training: bool, public_url: str = "") -> Tls | None:
        """None for plain HTTP."""
        if self.certificate:
            return Tls(_context(self.certificate, self.key))
        if not (training and self.depends_on_study(host)):
            return None
        urls = [*tablet_urls(host, 0, public_url), *tablet_urls(host, 0)]
        path = _made(list(dict.fromkeys(urlsplit(url).hostname or "" for url in urls)))
        authority = path.read_text().rpartition(ssl.PEM_HEADER)[2]
        return Tls(_context(str(path), ""), ssl.PEM_cert_to_DER_cert(ssl.PEM_HEADER + authority))


def _context(certificate: str, key: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        paths = Path(certificate).expanduser(), Path(key or certificate).expanduser()
        context.load_cert_chain(*paths, password="")
    except OSError as error:
        raise InputError(
            f"{certificate} and its key cannot be used ({error.strerror}); give PEM files, with a"
            " key that belongs to the certificate and has no password"
        ) from None
    return context


def _made(names: Sequence[str]) -> Path:
    """The certificate for the first name. It is kept apart from data, and so from backups."""
    names = names or [socket.gethostname()]
    folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "pps")
    path = folder / f"{hashlib.sha256(names[0].encode()).hexdigest()[:16]}.pem"
    now = datetime.now(timezone.utc)
    if not path.exists() or path.stat().st_mtime < (now - RENEWAL).timestamp():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=folder, delete=False) as file:  # which only its owner can read
            file.write(_chain(names, now))
        if path.exists():
            Path(file.name).replace(path)
        else:
            with suppress(FileExistsError):  # the study and tablet nodes must end with the same
                path.hardlink_to(file.name)
            Path(file.name).unlink()
    return path


def _chain(names: Sequence[str], now: datetime) -> bytes:
    """A key, its certificate, and the authority that signed it.

    Android installs only authorities. This one's key is thrown away, so a tablet that trusts it
    trusts this one certificate, and no other site's.
    """
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer, subject = (
        x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name[:64])])
        for name in (f"PPS on {names[0]}, {now:%Y-%m-%d}", names[0])
    )

    def signed(
        name: x509.Name, own: ec.EllipticCurvePrivateKey, *more: x509.ExtensionType
    ) -> bytes:
        builder = (
            x509.CertificateBuilder(issuer, name, own.public_key(), x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))
            .not_valid_after(now + LIFE)
            .add_extension(x509.BasicConstraints(own is signer, None), critical=True)
        )
        for extension in (x509.SubjectKeyIdentifier.from_public_key(own.public_key()), *more):
            builder = builder.add_extension(extension, critical=False)
        return builder.sign(signer, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    server = signed(
        subject,
        key,
        x509.SubjectAlternativeName(map(_alternative, [*names, "localhost", "127.0.0.1"])),
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
    )
    signs_certificates = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
    return secret + server + signed(issuer, signer, signs_certificates)


def _alternative(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())
