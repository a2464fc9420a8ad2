"""Messages as plain data with every default written out, which feeds protobuf and JSON alike."""
