"""The server of `referee serve`: its gRPC service, its web pages, submissions and the final."""
