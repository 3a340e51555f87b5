/* Golfers write `a[];` and fill it far past its one element, so each zeroed variable gets 1 MiB of room. */
SECTIONS {
    .golf (NOLOAD) : SUBALIGN(0x100000) { *(.bss.*) . += 0x1000000; }
}
INSERT AFTER .bss;
