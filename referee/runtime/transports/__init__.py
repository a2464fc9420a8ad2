"""Transports: how messages travel between the referee and a bot, over gRPC or stdio."""
