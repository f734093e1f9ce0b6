; Café
	org $400
here:	dw here ; µ
