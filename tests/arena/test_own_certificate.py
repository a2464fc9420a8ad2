"""The arena's self-signed certificate suits Apple's systems, and is never replaced."""

from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import pytest
from cryptography import x509

from referee.arena import tls


def test_a_new_certificate_follows_apples_rules(caplog):
    made = x509.load_pem_x509_certificate(tls.own_certificate(Path()).chain.read_bytes())
    assert timedelta(days=800) < made.not_valid_after_utc - made.not_valid_before_utc < timedelta(days=825)
    usages = made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(usages) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert not caplog.text


@pytest.mark.parametrize(("days", "is_warned"), [(3650, False), (30, True), (1, True)])
def test_an_existing_certificate_is_kept_with_a_warning_near_its_end(days, is_warned, caplog):
    with patch.object(tls, "_VALID_DAYS", days):
        pin = tls.own_certificate(Path()).pin
    caplog.clear()
    assert tls.own_certificate(Path()).pin == pin
    assert ("referee invite --renew" in caplog.text) == is_warned
