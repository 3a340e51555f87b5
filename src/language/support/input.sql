-- The input, as a row for each line.
CREATE TABLE input(line TEXT);
INSERT INTO input
SELECT value
FROM (SELECT replace(CAST(readfile('/dev/stdin') AS TEXT), '\', char(1)) AS whole),
    json_each('[' || replace(json_quote(whole), '\n', '","') || ']')
WHERE value != '' OR key < length(whole) - length(replace(whole, char(10), ''));
UPDATE input SET line = replace(line, char(1), '\');
.separator " " "\n"
