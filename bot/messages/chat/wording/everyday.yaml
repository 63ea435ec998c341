# Small talk, for every voice. The bot cannot tell good news from bad in what is merely "told" or "on" a
# subject, so those lines must suit both, and none claims to have understood more than it has.
told:
  any: ["I see.", "I'm listening.", "Right.", "Ah, okay.", "Good to know.", "I'm with you.", "Mm-hm.", "Thanks for telling me.", "Oh?"]
  lively gentle: ["I'm glad you're telling me.", "I like hearing about your day."]
  lively strict: ["Noted.", "I follow."]
told close:
  any: ["Go on.", "Tell me more.", "How do you feel about that?", "What's the story there?", "What else is going on?", "What else?", "There's room for the long version."]
answered:
  any: ["Ah, I see.", "That makes sense.", "Good to know.", "Fair enough.", "Thanks for filling me in.", "Now I know.", "Ah, right.", "I can picture that.", "Got it."]
  lively gentle: ["Thank you for sharing that."]
  lively strict: ["A clear answer."]
told_sadly:
  any: ["I hear you.", "That makes sense to me.", "I can see why that's on your mind.", "I'm still listening.", "I'm following.", "Thank you for telling me more.", "That's understandable.", "I'm here."]
told_sadly close:
  any: ["Say as much as you like.", "There's no need to tidy it up for me.", "Take your time.", "What would help a little?", "Nothing has to be solved right now."]

lonely:
  any: ["I'm sorry. Lonely is a heavy thing to feel.", "That's a hard feeling, and more common than it looks.", "I'm sorry. It hurts to feel on the outside.", "That sounds lonely, and I'm glad you said so.", "Wanting to be thought of is not asking much."]
lonely close:
  any: ["I'm only a bot, but I'm glad to keep you company.", "Is there one person you'd like to hear from?", "A short message to someone can be enough, when you feel up to it.", "Has it been like this for a while?"]
missing:
  any: ["Missing someone, or somewhere, can really ache.", "That's the price of caring, and it's a steep one.", "I'm sorry. Distance is hard."]
missing close:
  any: ["What do you miss most?", "Tell me about it, if you'd like to."]
let_down:
  any: ["Oh, I'm sorry. That's a real disappointment.", "I'm sorry. That stings.", "That's hard, after hoping for it.", "I'm sorry it went that way."]
let_down close:
  any: ["It's all right to be upset for a while.", "It doesn't measure what you're worth.", "Do you want to talk it through?", "No need to find the bright side yet."]
nervous:
  any: ["Nerves usually mean that it matters to you.", "That's a very understandable thing to feel.", "Worry is good at making things look bigger.", "I'm sorry. Being on edge is tiring."]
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
  any: ["That's fine. We'll leave it.", "Of course. No questions.", "All right. It can stay where it is."]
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
  any: ["I go by a few key words, so do try it another way.", "Tell me again in other words, and I'll have another go."]
luck:
  any: ["Good luck!", "The very best of luck.", "Good luck. I hope it goes your way."]
  lively playful: ["Good luck! I'd cross my fingers if I had any."]
luck close:
  any: ["Tell me how it goes.", "I'd like to hear about it afterwards."]
luck emoji: {lively: ["🤞", "🍀"]}
pleased:
  any: ["I'm glad to hear that.", "Oh, good.", "That's nice to hear.", "Good. I'm glad.", "That counts for something.", "I like hearing that."]
  lively gentle: ["Oh, that's lovely."]
  lively strict: ["Good. Long may it last."]
pleased close:
  any: ["Enjoy it.", "More of that, I hope.", "The small good things add up."]
pleased emoji: {lively: ["🙂", "😊"]}
fine:
  any: ["Glad to hear it.", "That'll do nicely.", "Good.", "Fair enough.", "Ordinary has a lot going for it."]
fine close:
  any: ["Anything on your mind?", "What have you been up to?", "Any plans for later?"]
guess_what:
  any: ["Go on, tell me.", "I'm all ears.", "You have my attention.", "What is it?"]
wants_to_talk:
  any: ["Then let's talk.", "I'd like that.", "Of course. I have all day."]
wants_to_talk core:
  any: ["I'm a simple bot, better at listening than at answers. How has your day been?", "I won't follow everything, being a bot, but I do listen. What's on your mind?"]
well_met:
  any: ["Nice to meet you too.", "Likewise.", "The pleasure is mine."]
well_met close:
  any: ["How has your day been?", "Tell me something about yourself."]
missed_me:
  any: ["In my bot way, yes. It's good to have you here.", "It's nicer with you here, and time away is always fine.", "I noticed the quiet, and I'm glad you're here."]
missed_me close:
  any: ["What have I missed?", "How have you been?"]
be_nicer:
  any: ["I can do that.", "Of course.", "That's easily changed."]
be_nicer core:
  any: ["`/settings persona` makes me gentle, balanced or strict, and `/settings tone` turns my moods off."]
tastes:
  any: ["Being a bot, I have to get all that second-hand.", "That's one for people. A bot's life is short on such things.", "I'm a bot, so I'd only be making it up.", "Nothing of the kind on my side, I'm afraid. Bots miss out."]
  lively wry: ["I live in a database, which limits my experience."]
tastes core:
  any: ["What about you?", "I'd like to hear your answer, though.", "You tell me, and I'll live through you.", "What would you say?"]
choice:
  any: ["That one has to be yours.", "I'd only be guessing.", "You know the details better than I can.", "I'm a poor judge of that."]
choice core:
  any: ["Which way are you leaning?", "What are the options?", "What would you tell a friend who asked?", "What came to mind first?"]
ask_me:
  any: ["Here's one.", "All right.", "Gladly.", "Let me think."]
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
  any: ['Say "remember that…" and I will keep it.']

on_pets:
  any: ["Animals do end up at the centre of things.", "I always want to hear about the animals.", "An animal makes a home different."]
on_pets close:
  any: ["What's yours like?", "How long have you had each other?", "Tell me more about yours."]
on_family:
  any: ["Family news, then.", "Family takes up a lot of room in a life.", "Ah, family."]
on_family close:
  any: ["How do you feel about it?", "Are you close?", "How are things between you?"]
on_going_out:
  any: ["Out in the world, then.", "Ah, people and places.", "That's more of a social life than I have."]
on_going_out close:
  any: ["Your kind of thing?", "Good company?", "Tell me about it."]
on_food:
  any: ["Food is always a good subject.", "I can't eat, so I rely on descriptions.", "Eating is one of the better ideas people had."]
on_food close:
  any: ["What's your usual comfort food?", "Do you like cooking?", "What's the best thing you can make?"]
on_reading:
  any: ["Reading is time well spent.", "A book is good company.", "Ah, a reader."]
on_reading close:
  any: ["What's it about?", "What sort of books do you go for?", "Would you recommend it?"]
on_watching:
  any: ["That's a fair way to spend some hours.", "Everyone needs something to sink into.", "I'll have to take your word for what it's like."]
on_watching close:
  any: ["Any good?", "What do you like about it?", "Would you recommend it?"]
on_exercise:
  any: ["Moving about usually pays off.", "That's more than I've moved all year.", "Exercise is one thing I only hear about."]
on_exercise close:
  any: ["How does it leave you feeling?", "Is it a regular thing?"]
on_weather:
  any: ["The weather does set the tone.", "I have no window, so thank you for the report.", "Weather is the one thing I never get."]
on_weather close:
  any: ["Does it change your plans?", "What's your kind of weather?"]
on_travel:
  any: ["A change of scene, then.", "Ah, travel. I never get further than this server."]
on_travel close:
  any: ["Tell me about the place.", "Are you a good traveller?"]
