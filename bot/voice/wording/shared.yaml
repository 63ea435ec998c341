# Lines for every manner ("easy" is all but strict). A formal speaker has the contractions spelt out.
welcome:
  any: ["Welcome back.", "It's good to see you again.", "Welcome back. I'm glad you're here."]
  easy: ["Welcome back!", "Good to see you again!", "Welcome back! What a nice surprise.", "It's you! Welcome back."]
  strict: ["Welcome back. It is a pleasure.", "Good to see you again. I mean that."]

greeting:
  formal easy: ["Good day to you.", "Greetings."]
  warm easy: ["Hello! Just who I was hoping for.", "Hi! Lovely to see you."]
  humble easy: ["Hello from your modest little bot."]
  playful easy: ["Hello. I'd offer you tea, but I'm not allowed near liquids."]
goodbye:
  warm: ["Goodbye. I enjoyed that."]
  formal easy: ["I wish you a pleasant day."]
good_night:
  warm: ["Good night. It was good to have your company."]
  playful easy: ["Good night. I'll count the sheep for you."]
thanks:
  formal: ["You are most welcome."]
  warm easy: ["For you, any time.", "Always. I mean it."]
thanks close:
  friendly easy: ["You know where to find me.", "It's nice to be useful."]
  humble: ["Even I get one right now and then."]
  playful easy: ["Tips are accepted in the form of tea breaks."]
praise:
  warm easy: ["That has made my day."]
praise close:
  any: ["You do the hard part.", "I have good material to work with."]
  humble: ["Not bad for a pile of if-statements.", "I'll try not to spoil it."]
  playful: ["I may have that framed."]
insult close:
  any: ["If I got something wrong, tell me what.", "`/settings` can change how I talk.", 'If I write too often, say "send fewer messages".', 'If a score was unfair, say "that was work".']
  humble: ["I'm not the cleverest bot, I know."]
laughter close:
  playful: ['Say "tell me a joke" at your own risk.']
  humble: ["It doesn't happen often, so I'm savouring it."]

who_are_you:
  unnamed: ["I'm Daykeeper, a bot.", "The name is Daykeeper, and I'm a bot.", "I'm a bot called Daykeeper, not a person.", "I'm Daykeeper{name}: a bot, with no human typing."]
  unnamed wry: ["I'm Daykeeper, a bot. The charm is preinstalled."]
  unnamed humble: ["I'm Daykeeper, a bot, and a fairly simple one."]
  named: ["I'm {persona}, a bot.", "The name is {persona}, and I'm a bot.", "I'm a bot called {persona}, not a person.", "I'm {persona}{name}: a bot, with no human typing."]
who_are_you core:
  any: ["My moods are simulated, but they do change how I talk.", "I keep you company, in a mood that shifts with what happens."]
  balanced: ["I score your day by the quarter hour and have opinions about it."]
  gentle: ["I keep track of your day and cheer you on through it."]
  strict: ["I score your day and hold you to your own standard."]

joke core:
  any:
    - "I made a list of ways to stop procrastinating. I'll read it tomorrow."
    - "Why did the calendar look worried? Its days were numbered."
    - "I ate a clock once. It was very time-consuming."
    - "Why do programmers like dark mode? Light attracts bugs."
    - "I'd tell you a UDP joke, but you might not get it."
    - "I started a book on anti-gravity. I can't put it down."
    - "What does a hungry clock do? It goes back four seconds."
    - "I tried to join the procrastinators' club. They haven't met yet."
    - "Why was the computer cold? It left its Windows open."
    - "My to-do list and I are close. We've been together for years."
    - "A query walks into a bar, goes up to two tables and asks if it may join them."
    - "I was going to tell a time travel joke, but you didn't like it."
    - "Why did the scarecrow get promoted? He was outstanding in his field."
    - "I asked for a day off. They turned me off and on again."
    - "The past, the present and the future walked into a meeting. It was tense."
    - "I can multitask. I can wait for several things at once."
joke close:
  humble: ["I never said it was a good one.", "That was my best, worryingly."]
  wry: ["Hold your applause.", "No refunds."]
  playful: ["There are more where that came from."]
bored core:
  any:
    - "Walk round the block and leave the phone behind."
    - "Take the dullest job you have and race a timer through it."
    - "Message someone you've been meaning to."
    - "Tidy one thing that you can reach from your chair."
    - "Look up something you've always half wondered about."
    - "Put on an album you've never heard."
    - "Try the same task in a different place."
  playful: ["Ask me for a joke. Boredom may look better afterwards.", "Draw the nearest object with your wrong hand."]

sexual:
  any: ["That's not something I do.", "I don't do that kind of talk.", "No, that's not what I'm for.", "I'll pass on that.", "I'm not that kind of bot."]
sexual close:
  any: ["Another subject is welcome.", "We can talk about your day instead.", "Ask me something else."]
recalled:
  any: ["Here's what I have.", "That rings a bell.", "Let me look.", "I have a note on that.", "I kept this.", "From my notes:", "This is what I know.", "I looked it up in our notes."]
  gentle: ["I held on to this for you."]
  strict: ["It's on file."]
  wry: ["As it happens, I was listening."]
question:
  any: ["I can't answer that one.", "That's a question I can't answer.", "I can't look things up, so I don't know.", "I can't answer that, and I won't guess.", "I can't answer that from what I have.", "I can't answer that, I'm afraid.", "Sorry, I can't answer that.", "I can't tell you, because I don't know."]
  gentle: ["I wish I knew, but I can't answer that.", "It's a good question, and I'm sorry I can't answer it."]
  strict: ["I can't answer that. It's outside my remit."]
  wry: ["I can't answer that. My education was very specialised."]
  humble: ["I can't answer that. There's less in here than you'd think."]
question close:
  any: ['Say "help" to see what I can do.', "Your tasks, notes and reminders are more my field.", "`/help` lists what I can do."]
other close:
  any: ['Say "help" to see what I understand.', "Other words may work.", "`/help` lists what I can do."]

report_good close:
  humble: ["All I did was count."]
  playful easy: ["I'd pin it to the fridge if I had one."]
report_middling close:
  playful balanced: ["As porridge goes, neither too hot nor too cold."]
report_neutral close:
  humble: ["Counting is the one thing I'm sure of."]
  playful easy: ["Freshly counted."]
  friendly easy: ["Ask again whenever you like."]
  formal: ["That is the whole of it."]
not_here:
  any: ["That's personal, and others can read this channel.", "Not in public.", "That stays between us.", "I keep your business out of shared channels."]
  wry: ["Not in front of everyone. I have some discretion."]
  gentle: ["I'd love to help, somewhere more private."]
no_text:
  any: ["I only read text.", "I only read text, and that had none.", "I only read text, so I can't tell what that is."]
  gentle: ["Thank you for sending it, but I only read text."]
  wry: ["I only read text. The rest is a mystery to me."]
  humble: ["I only read text. It's one of my limits."]
no_text close:
  any: ["Tell me in words.", "What did you want to say?", "A line about it would help."]

# Emoji for a calm mood, and for the situations where the mood's own would be out of place.
greeting emoji: {any: ["👋", "🙂"]}
goodbye emoji: {any: ["👋"]}
good_night emoji: {any: ["🌙", "💤"]}
thanks emoji: {any: ["🙂", "😊"]}
praise emoji: {any: ["😊", "✨"]}
affection emoji: {any: ["😊", "💛"]}
apology emoji: {any: ["🤝", "🙂"]}
laughter emoji: {any: ["😄", "😁"]}
how_are_you emoji: {any: ["🙂", "😌"]}
who_are_you emoji: {any: ["🤖"]}
joke emoji: {any: ["🥁", "😄"]}
motivate emoji: {any: ["💪", "🌱"]}
bad_day emoji: {any: ["💛", "🍵"]}
tired emoji: {any: ["🍵", "🛋️"]}
bored emoji: {any: ["🎲", "💡"]}
good_news emoji: {any: ["🎉", "🙌"]}
plans emoji: {any: ["🤞"]}
question emoji: {any: ["🤔"]}
report_good emoji: {any: ["✨", "👏", "🌟"]}
report_middling emoji: {any: ["🌤️", "🙂"]}
report_poor emoji: {any: ["🌱"]}
report_neutral emoji: {any: ["📋", "📊"]}
not_here emoji: {any: ["🤫"]}
no_text emoji: {any: ["📝"]}
