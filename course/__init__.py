"""The instructor's tool: releases labs, grades them and returns the marks."""
