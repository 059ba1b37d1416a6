"""HTTPS on a LAN: a certificate authority of this user's own, which tablets trust once."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from filelock import FileLock

# The authority can vouch only for local names and addresses, so even its stolen key cannot forge a public site.
LOCAL_NAMES = ("localhost", "local")
LOCAL_NETWORKS = [
    ip_network(network)
    for network in ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "100.64.0.0/10")
]
AUTHORITY_DAYS = 3650
SERVER_DAYS = 365  # Apple devices refuse much longer ones


@dataclass(frozen=True)
class Certificates:
    authority: Path  # public: what a tablet installs
    server: Path  # the server's certificate and key
    fingerprint: str  # SHA-256 of the authority's certificate, as tablets show it


def covers(address: str) -> bool:
    return any(ip_address(address) in network for network in LOCAL_NETWORKS)


def issue(folder: Path, names: Sequence[str], addresses: Sequence[str]) -> Certificates:
    """Make the authority if there is none, and a server certificate for the addresses of today."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    public, private, server = folder / "tapseek-ca.crt", folder / "authority.pem", folder / "server.pem"
    with FileLock(folder / "lock"):
        if not private.exists():
            _make_authority(private)
        authority = x509.load_pem_x509_certificate(private.read_bytes())
        authority_key = serialization.load_pem_private_key(private.read_bytes(), password=None)
        assert isinstance(authority_key, ec.EllipticCurvePrivateKey)
        public.write_bytes(authority.public_bytes(serialization.Encoding.PEM))

        key = ec.generate_private_key(ec.SECP256R1())
        known_as: list[x509.GeneralName] = [x509.DNSName(name) for name in names if name.split(".")[-1] in LOCAL_NAMES]
        known_as += [x509.IPAddress(ip_address(address)) for address in addresses if covers(address)]
        certificate = (
            _draft("Tapseek server", key, SERVER_DAYS)
            .issuer_name(authority.subject)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(x509.SubjectAlternativeName(known_as), critical=False)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key()), False)
            .sign(authority_key, hashes.SHA256())
        )
        _write(server, certificate, key)
    return Certificates(public, server, authority.fingerprint(hashes.SHA256()).hex(" ").upper())


def _make_authority(path: Path) -> None:
    key = ec.generate_private_key(ec.SECP256R1())
    name = f"Tapseek {secrets.token_hex(2)}"
    local: list[x509.GeneralName] = [*map(x509.DNSName, LOCAL_NAMES), *map(x509.IPAddress, LOCAL_NETWORKS)]
    usage = x509.KeyUsage(
        False, False, False, False, False, key_cert_sign=True, crl_sign=True, encipher_only=False, decipher_only=False
    )
    certificate = (
        _draft(name, key, AUTHORITY_DAYS)
        .issuer_name(_named(name))
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.NameConstraints(permitted_subtrees=local, excluded_subtrees=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    _write(path, certificate, key)


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _draft(name: str, key: ec.EllipticCurvePrivateKey, days: int) -> x509.CertificateBuilder:
    yesterday = datetime.now(UTC) - timedelta(days=1)  # a tablet's clock may be behind
    return (
        x509.CertificateBuilder()
        .subject_name(_named(name))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(yesterday)
        .not_valid_after(yesterday + timedelta(days=days))
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _write(path: Path, certificate: x509.Certificate, key: ec.EllipticCurvePrivateKey) -> None:
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    partial = path.with_suffix(".part")
    with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(certificate.public_bytes(pem) + secret)
    partial.replace(path)
