"""Files in the app: the Open and Save menus."""
