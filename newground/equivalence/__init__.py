"""Decide whether two ground programs have the same projected answer sets."""
