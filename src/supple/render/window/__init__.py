"""Playing a scene live. The modules that import pygame are themselves imported only when a window opens."""
