# Kinds of activity for the entries of the category table, which lists like with like.
# A label here begins a run in its file, and the run lasts until the next label that is named here.
# So an app that is added beside its kin needs no line. "other" leaves an entry to its category.

apps:
  code: VS Code, MATLAB
  writing: Word, OneNote, Google Docs, LibreOffice Writer, Pages, AbiWord, TeXstudio, Notes
  office: Excel, Access, Google Sheets, LibreOffice Calc, Numbers, Calendar
  messages: Outlook, Slack, Lark, Google Chat, Gmail, Discord
  calls: Teams, Zoom, Tencent Meeting, FaceTime, Mumble
  study: Google Classroom, Anki, SPSS
  design: Photoshop
  reading: Acrobat, Books
  music: Music
  video: VLC, Apple TV
  social: Reddit, TikTok
  news: News, BBC
  shopping: Amazon, SHEIN
  other: Remote Desktop, LibreOffice, Podcasts, Google, File Explorer, Viber, Uber, Mihon, Chatterino, ESPN, KeePass

sites:
  code: GitHub
  writing: Google Docs, Word, OneNote, Notion, Overleaf
  office: Gusto, Google Sheets, Microsoft 365, Excel, Loom, Dropbox
  messages: Google Chat, Outlook, Slack, Gmail, Discord
  calls: Google Meet, Teams, Zoom
  study: Canvas, Zotero
  design: Figma
  reading: Google Scholar, Wikipedia, Medium, MangaDex
  music: Spotify
  video: YouTube, Bilibili, YouTube Shorts, Netflix
  social: LinkedIn, Reddit, Pinterest, X, VK
  games: Steam, Krunker
  news: Financial Times, Hacker News, BBC
  shopping: Macy's
  other: Google Admin, DeepL, ChatGPT, iCloud, Vimeo, Google Maps, IMDb, DraftKings, 1Password

games:
  games: Game
