const { configs } = require("@eslint/js");

// The type checker knows the browser's names, so it finds the undefined ones.
module.exports = [configs.recommended, { rules: { "no-undef": "off" } }];
