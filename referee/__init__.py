"""Épervier Arena. The public Python interface is `referee.sdk`; everything else may change."""
