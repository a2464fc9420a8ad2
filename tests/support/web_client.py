"""A visitor to an arena's site, without a browser."""

import re
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlencode, urlsplit


class Client:
    """A browser's requests, with their headers under the test's control."""

    def __init__(self, arena, token=None, tls=None):
        self.host, self.cookie, self.tls = urlsplit(arena.url).netloc, "", tls
        if token:
            self.sign_in(token)

    def sign_in(self, token, **headers):
        """Returns the cookie's attributes."""
        set_cookie = self.request("/sign-in", {"token": token}, **headers).headers["set-cookie"]
        self.cookie, *attributes = set_cookie.split("; ")
        return set(attributes)

    def request(self, path, body=None, **headers):
        """The body is a form's fields, or bytes. Without one, the request is a GET."""
        sent = {"Cookie": self.cookie} | {name.replace("_", "-"): text for name, text in headers.items()}
        data = urlencode(body) if isinstance(body, dict) else body
        with closing(self._connect()) as connection:
            connection.request("GET" if body is None else "POST", path, data, sent)
            response = connection.getresponse()
            response.text = response.read().decode(errors="replace")
        return response

    def form_key(self, page):
        return re.search(r'name="form_key" value="(\w+)"', self.request(page).text)[1]

    def _connect(self):
        if self.tls:
            return HTTPSConnection(self.host, timeout=60, context=self.tls)
        return HTTPConnection(self.host, timeout=60)
