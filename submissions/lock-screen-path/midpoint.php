<?php
$used = [];
$valid = 1;
foreach (explode(",", trim(fgets(STDIN))) as $field) {
    $dot = $field - 1;
    $crosses = $used && ($last + $dot) % 2 == 0 && ($last % 3 + $dot % 3) % 2 == 0;
    if (isset($used[$dot]) || ($crosses && !isset($used[($last + $dot) / 2]))) {
        $valid = 0;
    }
    $used[$last = $dot] = true;
}
echo $valid, "\n";
