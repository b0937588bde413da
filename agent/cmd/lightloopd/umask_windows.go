package main

// keepFilesPrivate has nothing to do: here a socket inherits its folder's access list.
func keepFilesPrivate() {}
