"""What the tests share: outside tools, plain NumPy references and builders of small inputs."""
