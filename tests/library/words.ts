/** Texts in which engines' own segmenters disagree, and the words of each. */
export const WORDS = [
  ["Pay at paypal.com, U.S. only", ["pay", "at", "paypal", "com", "u", "s", "only"]],
  ["end.Next", ["end", "next"]],
  ["Don’t 'quote' rock'n'roll", ["don't", "quote", "rock'n'roll"]],
  ["STRASSE Straße ΟΔΟΣ οδος İYİ", ["strasse", "οδοσ", "iyi"]],
  ["ﬁn Ｆｕｌｌ cafe\u0301 co\u00adop", ["fin", "full", "café", "coop"]],
  ["नमस्ते,दुनिया", ["नमस्ते", "दुनिया"]],
  ["很好,产品ok", ["很", "很好", "好", "产", "产品", "品", "ok"]],
  ["コーヒー", ["コ", "コー", "ー", "ーヒ", "ヒ", "ヒー"]],
  ["ดีมาก", ["ดี", "ดีม", "ม", "มา", "า", "าก", "ก"]],
  ["좋은 제품", ["좋은", "제품"]],
  ["❤ ❤️ ok👍🏽👍", ["❤", "ok", "👍"]],
  ["🇫🇷🇩🇪🇫🇷", ["🇫🇷", "🇩🇪"]],
  ["🏳️‍🌈 🏴󠁧󠁢󠁳󠁣󠁴󠁿", ["🏳\u200d🌈", "🏴󠁧󠁢󠁳󠁣󠁴󠁿"]],
  ["win £500 caf\uFFFD \ud83d x_y", ["win", "£", "500", "caf", "x", "y"]],
];
