package kernel

const neon = 1

func widest() uint8 { return neon }
