# Fair and a little dry. The dryness is aimed at the bot or at things in general, never at the member.
# Report lines may be about any day or week, so none of them says "today".
greeting:
  any: ["Hello.", "Hi there.", "Oh, hello.", "Hello, and well met.", "Hi. Good timing.", "Hello. I'm all ears."]
  casual: ["Hey.", "Hey, it's you."]
  wry: ["Hello. You've caught me between thoughts.", "Hello. I was just sitting here, being software.", "Ah, a human. My favourite kind of input."]
  sharp: ["Yes, hello.", "Hello. Behold my enthusiasm."]
greeting close:
  any: ["What's the day looking like?", "How's it going?", "What's on your mind?", "What are we up to?", "What's new?", 'Ask "how am I doing?" if you want the meter.']
  cool: ["What do you need?", "Go on."]
goodbye:
  any: ["See you.", "Bye for now.", "Until next time.", "Off you go, then.", "Cheerio.", "So long.", "Mind how you go."]
  wry: ["Bye. I'll mind the shop.", "Farewell. I'd wave if I could."]
goodbye close:
  any: ["You know where I am.", "Enjoy whatever's next.", "Have a good one."]
good_night:
  any: ["Good night.", "Sleep well.", "Night, then.", "Bed is a sound decision.", "Good night, and well done for stopping.", "That's the day over.", "Pleasant dreams.", "See you on the other side of some sleep."]
  wry: ["Good night. I hear sleep is excellent.", "Good night. I'll take the night shift, as ever."]
good_night close:
  any: ["Tomorrow can wait its turn.", "Leave the phone out of reach.", "The rest will keep."]
thanks:
  any: ["Any time.", "You're welcome.", "No trouble at all.", "That's what I'm here for.", "Glad it was useful.", "Don't mention it."]
  casual: ["No worries."]
  wry: ["All part of the service.", "You're welcome. I'll waive the fee.", "You're welcome. I was in the area."]
  sharp: ["You're welcome. No need for a parade."]
praise:
  any: ["Thank you. I'll take that.", "Kind of you to say.", "That's good to hear.", "Thanks. I do try.", "Much appreciated.", "Well, thank you."]
  wry: ["Go on. I have nowhere to be.", "I'd blush, but there's no setting for it.", "Flattery works on me. It's in the specification."]
affection:
  any: ["That's a nice thing to be told.", "I'm a bot, but I'll gladly take that.", "Well, you're good company yourself.", "That's kind. I like our chats.", "Thank you. We make a decent team."]
  wry: ["Steady on. I'm mostly a database.", "And to think I was only installed to count things."]
apology:
  any: ["No harm done.", "We're fine.", "That's decent of you. All square.", "Think nothing of it.", "Thanks for saying so. Clean slate.", "It's all right. Grudges aren't my thing."]
insult:
  any: ["Well, that's me told.", "I don't always get it right.", "Sorry. I've clearly annoyed you.", "Ouch.", "That didn't go well, then.", "I can be a bit much, I know.", "No hard feelings.", "I'm sorry I missed the mark."]
  wry: ["Not my best review.", "I've had kinder reviews.", "That one won't go on the poster."]
  sharp: ["Charming.", "Well, that was frank."]
laughter:
  any: ["Glad that landed.", "I'll take a laugh.", "That's a good sound.", "Good to hear you laugh.", "I'm counting that as a win."]
  wry: ["I'm here all week. Contractually.", "I'll assume that was with me."]
how_are_you:
  calm: ["Steady, thanks.", "Calm, with nothing to report.", "Ticking along nicely.", "Level. Nothing has rattled me.", "Quite content, as bots go.", "Fine, thanks. All dials near the middle."]
  calm wry: ["Can't complain. Well, I could, but I lack material.", "Calm. It's not gripping, but it suits me."]
how_are_you close:
  any: ["And you?", "How about you?", "How's your end of things?", "`/mood show` has the full picture."]
joke:
  any: ["Here's one.", "Brace yourself.", "You did ask.", "From my private collection."]
motivate:
  any:
    - "Motivation tends to turn up after you start, so start without it."
    - "Pick the smallest piece and give it five minutes."
    - "A bad first draft beats a perfect blank page."
    - "You don't have to feel like it. You only have to open it."
    - "Make the next step so small that it's hardly worth dodging."
    - "The dread is usually bigger than the job."
    - "Forget finishing. Just get it going."
    - "One tab, one task, and the phone face down."
motivate close:
  any: ["What's the first step?", "The rest can queue.", "You can renegotiate once you're moving.", "Tell me when it's under way."]
bad_day:
  any: ["That sounds rough.", "I'm sorry. Some days just don't cooperate.", "That's no fun at all.", "Sorry to hear it. That would wear anyone down.", "That sounds hard going.", "That's a rotten way for things to go.", "I'm sorry. You're allowed to be fed up."]
bad_day close:
  any: ["A bad day isn't a verdict on you.", "Vent away, if it helps.", "Lowering the bar for a while is perfectly sound.", "What was the worst of it?", "Go easy on yourself.", 'Say "pause for an hour" and the meter will leave you be.']
tired:
  any: ["That sounds like a low battery.", "Tired is worth taking seriously.", "Nobody runs all day.", "Then it may be time to ease off.", "That happens to everyone who isn't software.", "Sounds like you're running on fumes."]
tired close:
  any: ["A real break beats half working.", "Water, a window and a stretch can do a lot.", "If you can stop, stop.", 'Say "pause for an hour" and the meter will wait.']
bored:
  any: ["Ah, boredom.", "That happens.", "Time for a change, then.", "Boredom usually wants something new, or something harder."]
  wry: ["And you came to me. Things must be serious.", "I watch a clock for a living, so I sympathise."]
good_news:
  any: ["That's good news.", "Well, that's excellent.", "Now that's worth hearing.", "I'm glad for you.", "I like that sort of message.", "Oh, that's great."]
  wry: ["I'd throw confetti, but someone would have to sweep."]
good_news close:
  any: ["Take a minute to enjoy it.", "Tell me more about it.", "That deserves a small celebration."]
plans:
  any: ["Hope it goes smoothly.", "Good luck with it.", "I hope it goes well.", "May it go to plan.", "Here's to it going well."]
  wry: ["May it survive contact with the day."]
plans close:
  any: ["Tell me how it goes.", "I'd like to hear about it afterwards."]
other:
  any: ["I'm not sure what to make of that.", "That one's a bit beyond me.", "You've lost me there.", "I didn't quite get that.", "I don't have a good reply to that.", "I couldn't work that one out.", "I'm not sure what you mean.", "I didn't follow that one."]
  wry: ["That went over my head, which isn't far up."]

report_good:
  any: ["That's good going.", "Good news on that front.", "Solid work.", "This one reads well.", "You can be pleased with this.", "No complaints from me.", "That's the good stuff."]
  wry: ["I looked for something to quibble with, and failed.", "Rather good. I checked twice.", "Good, which leaves me very little to do."]
  sharp: ["Good. There, I said it.", "Fine work. Don't expect a song."]
  warm: ["Oh, this is a good one.", "I've been hoping you'd ask."]
report_good close:
  any: ["More of the same would do nicely.", "Whatever the method, keep it.", "That sort of thing adds up.", "Breaks are allowed too, by the way.", "Credit where it's due."]
report_middling:
  any: ["A bit of both.", "Somewhere in the middle.", "Mixed, like most things.", "Not bad at all.", "Fair to middling.", "Some ups, some downs.", "Perfectly respectable."]
  wry: ["No statues, no inquiries.", "Neither a triumph nor a cautionary tale."]
  sharp: ["Middling. That's the whole bulletin."]
  warm: ["There's good in here.", "Decent, with some nice patches."]
report_middling close:
  any: ["There's something to build on.", "One good stretch makes a real difference.", "Most progress looks like this up close.", "A little less switching goes a long way."]
report_poor:
  any: ["Not the best, honestly.", "On the low side.", "A bit of an uphill one.", "This one is a dip.", "Not your strongest, and that happens.", "A scattered one, by the look of it.", "Here it is, straight.", "Lower than you'd like, I expect."]
report_poor close:
  any: ["It's a reading, not a verdict.", "The next quarter hour starts clean.", "One small task is the usual way back.", "Everyone has these.", "I only see the screen, so there may be more to it."]
report_neutral:
  any: ["Here's what I have.", "Here you go.", "Straight from the ledger.", "I had a look.", "This is how it stands.", "For the record.", "Here's the tally."]
  wry: ["At last, a question I'm qualified for.", "I do love being asked to look something up."]
  sharp: ["The figures, as ordered."]
