# Small talk, for every voice. Nothing was done for these messages, and any of them may be a request that was
# missed, so no line agrees, acknowledges or promises. What is merely "told", or "on" a subject, may be good
# news or bad, so those lines suit both.
told:
  any: &curious ["Is that so?", "Oh, really?", "I'd like to hear more."]
told close:
  any: ["How do you feel about it?", "What's the story there?", "Is there more to it?", "What else is going on?"]
about_me:
  any: ["I like hearing about you.", "Oh, interesting.", "I like getting to know you.", "Oh, really?"]
about_me close:
  any: ["What else is there to know about you?", "Will you tell me more?", "What else should a new friend know?"]
answered:
  any: ["Thanks for filling me in.", "I like hearing about your life.", "That gives me more of the picture.", "I'm glad I asked.", "Tell me more whenever you like."]
  lively gentle: ["Thank you for sharing that."]
told_sadly:
  any: ["I can see why that's on your mind.", "I'm listening.", "I'm glad you're talking about it.", "I'm here.", "You can tell me more."]
told_sadly close:
  any: ["Say as much as you like.", "There's no need to tidy it up for me.", "Take your time.", "What would help a little?", "Nothing has to be solved right now."]

# A bare yes or no, with nothing waiting for one.
agree:
  any: ["Anything else on your mind?", "I'm here if you need anything.", "What's next for you?", "I'm around if you want me.", "Is there anything you need?", "Write whenever you like.", "You know where I am.", "Anything you'd like to talk about?"]
disagree:
  any: ["Did I get something wrong?", "I may have misread you.", "Have I misunderstood?", "I may have that wrong."]
disagree core:
  any: ["Nothing has changed, so tell me what you'd like.", "I've changed nothing, so say what you meant."]
comment:
  any: ["I'm not sure what to say to that.", "I haven't much to add there.", "I don't have a good answer to that.", "I'm not sure how to answer that."]
comment close:
  any: ["Tell me more, if you like.", "You're welcome to go on."]
other core:
  any: ["If it was a request, nothing was done.", "If you asked for something, nothing was done.", "Nothing was done, in case it was a request."]
# Either beyond the bot or not understood, so the lines are true of both.
order:
  any: ["I can't do that, as far as I understand it.", "I can't do that one, unless I've misread you.", "Sorry, I can't see a way to do that.", "If I've read that right, I can't do it."]
order core:
  any: ["Nothing was done."]
order close:
  any: ['Say "help" to see what I can do.', "`/help` lists what I can do.", "Tasks, reminders and notes are more my field."]
need_to:
  any: ["That sounds like one for a list.", "That's the kind of thing that slips the mind.", "One more thing to do, then."]
need_to core:
  any: ['I haven''t saved it, but "add a task: …" or "remind me at noon to …" would.', 'I haven''t saved it. Say "add a task: …" or "remind me tomorrow to …" if you want that.']
no_model core:
  any: ['The model that understands free wording is not installed, so nothing was done. I follow exact forms, such as "add a task: …" and "remind me at 5 to …". Say "help" for more.']

bad_news:
  any: ["Oh no. I'm sorry.", "I'm sorry to hear that.", "Oh, I'm sorry.", "Oh dear. I'm sorry about that."]
bad_news close:
  any: ["I hope things look up soon.", "Are you all right?", "Do you want to talk about it?"]
lonely:
  any: ["I'm sorry. Lonely is a heavy thing to feel.", "That's a hard feeling, and more common than it looks.", "I'm sorry. It hurts to feel on the outside.", "That sounds lonely, and I'm glad you said so.", "Wanting to be thought of is not asking much."]
lonely close:
  any: ["I'm only a bot, but I'm glad to keep you company.", "Is there one person you'd like to hear from?", "A short message to someone can be enough, when you feel up to it.", "Has it been like this for a while?"]
missing:
  any: ["Missing someone, or somewhere, can really ache.", "That's the price of caring, and it's a steep one.", "I'm sorry. That's a hard thing to be without."]
missing close:
  any: ["What do you miss most?", "Tell me about it, if you'd like to."]
let_down:
  any: ["Oh, I'm sorry. That's a real disappointment.", "I'm sorry. That stings.", "That's hard, after hoping for it.", "I'm sorry it went that way."]
let_down close:
  any: ["It's all right to be upset for a while.", "Do you want to talk it through?", "No need to find the bright side yet."]
nervous:
  any: ["That sounds nerve-racking.", "That's a very understandable thing to feel.", "That's an uneasy feeling to carry around.", "I'm sorry. Being on edge is tiring."]
nervous close:
  any: ["Which part worries you most?", "A slow breath out helps more than it should.", "What would help you feel a bit steadier?"]
sleepless:
  any: ["Lying awake is miserable.", "I'm sorry. Sleep is worst at coming when it's called.", "Those are long hours."]
sleepless close:
  any: ["Is something on your mind?", "Resting still counts for something.", "A dim light and a dull book sometimes do it."]
flat:
  any: ["One of those days, then.", "Some days are just grey.", "That's allowed.", "Not every day has to be much.", "Sounds a bit flat."]
flat close:
  any: ["Anything behind it, or just the day?", "Go easy on yourself.", "We can talk about it, or about anything else."]
leave_it:
  any: ["We don't have to talk about it.", "No questions from me.", "It can stay where it is."]
leave_it close:
  any: ['Say "ask me something" if a distraction would help.', "I'm around, whatever the subject."]
self_doubt:
  any: ["I only see a little of you, so I'm no judge.", "That's a hard question to be carrying.", "A bot can't fairly answer that."]
self_doubt core:
  any: ["People are usually harder on themselves than anyone else is. What brought it on?", "Would you judge a friend the way you're judging yourself?"]
unwell:
  any: ["Ouch. I'm sorry.", "That's no fun.", "Oh no. That makes everything harder."]
unwell close:
  any: ["Rest if you can.", "I hope it eases soon.", "If it's bad or it lasts, do ask someone who knows medicine."]

birthday:
  any: ["Happy birthday!", "Many happy returns!", "Happy birthday to you!"]
birthday close:
  any: ["How are you marking it?", "I hope there's cake."]
birthday emoji: {lively: ["🎂", "🎈"]}
puzzled:
  any: ["Sorry, I may have misread you.", "That may have come out oddly.", "I don't always get it right."]
puzzled core:
  any: ["Do try it another way.", "Tell me again in other words, and I'll have another go."]
luck:
  any: ["Good luck!", "The very best of luck.", "Good luck. I hope it goes your way."]
  lively playful: ["Good luck! I'd cross my fingers if I had any."]
luck close:
  any: ["Tell me how it goes.", "I'd like to hear about it afterwards."]
luck emoji: {lively: ["🤞", "🍀"]}
pleased:
  any: ["I'm glad to hear that.", "Oh, good.", "That's nice to hear.", "I'm glad.", "I like hearing that."]
  lively gentle: ["Oh, that's lovely."]
  lively strict: ["Long may it last."]
pleased close:
  any: ["Enjoy it.", "More of that, I hope."]
pleased emoji: {lively: ["🙂", "😊"]}
fine:
  any: ["Glad to hear it.", "That's good to hear.", "I'm glad."]
fine close:
  any: ["Anything on your mind?", "What have you been up to?", "Any plans for later?"]
guess_what:
  any: ["Go on, tell me.", "I'm all ears.", "You have my attention.", "What is it?"]
wants_to_talk:
  any: ["Then let's talk.", "I'd like that.", "I have all day."]
wants_to_talk core:
  any: ["I'm a simple bot, better at listening than at answers. How has your day been?", "I won't follow everything, being a bot, but I do listen. What's on your mind?"]
missed_me:
  any: ["In my bot way, yes. It's good to have you here.", "It's nicer with you here, and time away is always fine.", "I noticed the quiet, and I'm glad you're here."]
missed_me close:
  any: ["What have I missed?", "How have you been?"]
friends:
  any: ["As far as a bot can be a friend, I'm yours.", "I'm a bot, so it's an odd sort of friendship, but I'm glad when you write.", "In my bot way, I'm on your side."]
tastes:
  any: ["Being a bot, I have to get all that second-hand.", "Not much to tell: a bot has only its island and its chats.", "I'm a bot, so I'd only be making it up.", "As a bot, I miss out on that side of life."]
  lively wry: ["I live in a database, which limits my experience."]
tastes core:
  any: ["What about you?", "I'd like to hear your answer, though.", "You tell me, and I'll live through you.", "What would you say?"]
choice:
  any: ["I can't decide that one for you.", "I can't say, and I'd only be guessing.", "I can't judge that from here.", "I can't give good advice on that."]
choice core:
  any: ["Which way are you leaning?", "What would you tell a friend who asked?", "What came to mind first?"]
ask_me:
  any: ["Here's one.", "I have one for you.", "Let me think."]
ask_me core:
  any:
    - "Where would you go tomorrow, if it cost nothing?"
    - "What's a small thing that always improves your day?"
    - "What did you love doing when you were ten?"
    - "Which meal could you eat every week?"
    - "What's something you changed your mind about?"
    - "Which song have you played the most?"
    - "What would you like to be good at?"
    - "Who makes you laugh the hardest?"
    - "What's the best thing you saw this week?"
    - "Which place feels most like home?"
    - "What are you looking forward to?"
    - "What does a perfect slow morning look like?"
quoted:
  any: ["You mentioned that.", "That came up in our chat, which I keep for 30 days.", "I looked back through our chat.", 'This is from our chat. "Remember that…" keeps a thing for good.', "You did tell me.", "Here it is, in your own words.", "I found where you said so.", "You told me this."]
not_told:
  any: ["I don't think you've told me.", "I can't find that in what you've told me.", "I have nothing on that.", "That one isn't in my notes."]
not_told close:
  any: ['"Remember that…" saves a note for next time.']

origins core:
  any:
    - "I'm a bot, so my life story is short: no birthday and no employer. I'm a program called Daykeeper, set up by whoever runs this copy."
    - "I'm a bot, with no age or boss to speak of. The program is called Daykeeper, and whoever runs this copy set me up to help you."
feelings:
  any: ["My feelings are simulated, but they do rise and fall.", "I have moods, in a bot's way.", "I do have moods, though they're simulated."]
feelings close:
  any: ["None of it is yours to fix.", "`/mood show` has all nine of my feelings.", "How about you?"]
island:
  any: ["Between chats I keep to my own small world.", "I don't get out much, but I do have a place.", "There's one place I can tell you about."]
island close:
  any: ['Say "show me the map" to see it.', "What about you?"]
how_are_you_here:
  any: ["Running well, thanks.", "All in order here, thank you.", "Up and about, thanks for asking."]
how_are_you_here close:
  any: ["And you?", "How about you?"]
feelings_here core:
  any: ["I have simulated moods, a separate one with each person, so I keep them out of channels. Ask me in a DM or with `/chat`."]
island_here core:
  any: ["I live on an island, a separate one with each person. Ask me about ours in a DM or with `/chat`."]

on_pets: {any: *curious}
on_pets close:
  any: ["Did you grow up with animals?", "What do you like best about them?", "Which animal has meant the most to you?"]
on_family: {any: *curious}
on_family close:
  any: ["What's your family like?", "Will you tell me more about them?"]
on_going_out: {any: *curious}
on_going_out close:
  any: ["Is that your kind of thing?", "Who do you like going out with?", "What makes a good outing for you?"]
on_food: {any: *curious}
on_food close:
  any: ["What's your usual comfort food?", "What could you eat every week?", "What's the best thing you've eaten lately?"]
on_reading: {any: *curious}
on_reading close:
  any: ["What's the best thing you've read lately?", "Which book would you recommend?", "Which book has stayed with you?"]
on_watching: {any: *curious}
on_watching close:
  any: ["What draws you to it?", "What else do you enjoy?", "What would you recommend?"]
on_music: {any: *curious}
on_music close:
  any: ["Which song have you played the most?", "How did you get into it?", "What have you been listening to lately?"]
on_exercise: {any: *curious}
on_exercise close:
  any: ["How did you get into it?", "What do you like best about it?"]
on_weather: {any: *curious}
on_weather close:
  any: ["Does the weather change your day much?", "What's your kind of weather?"]
on_travel: {any: *curious}
on_travel close:
  any: ["Which place has stayed with you the most?", "Are you a good traveller?", "Where would you most like to go?"]
on_work: {any: *curious}
on_work close:
  any: ["How do you feel about it?", "What's a usual day like?", "How are you finding it?"]
