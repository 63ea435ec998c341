# The voice with no mood: "plain" for a member who turned it off, "serious" after serious talk, "any" for both.
# A serious line never jokes and never prompts to work. A "core" is what its situation must say, in every voice.
welcome:
  any: ["Welcome back.", "It's good to see you again.", "Good to see you again."]

serious:
  any:
    - "I'm so sorry. That sounds really hard."
    - "Thank you for telling me. That is a lot to carry."
    - "I'm sorry. That sounds like a great deal to be facing."
    - "That sounds very heavy, and I'm sorry."
    - "I'm listening. This matters more than anything else we might talk about."
    - "I'm really sorry to hear that."
    - "I'm sorry. There's no right way to feel about something like this."
    - "That sounds painful. I'm glad you said something."
    - "I'm sorry. Take all the time you need."
serious close:
  any:
    - "I'm only a bot, but you can say as much or as little here as you like."
    - "I'm a bot, so there's a lot I can't do. Is there someone you trust who could be with you?"
    - "If it helps to write it out, you can do that here. I'm a bot, so I hope you can also talk to someone close."
    - "Nothing else needs your attention here. I'm only a bot, and I hope you have a person to lean on too."
    - "A bot is no substitute for someone who knows you, but you're welcome to keep talking."
    - "I'm a bot and may not understand all of it, but you can tell me more if you want to."
    - "You don't have to handle this alone. I'm only a bot, so please reach for someone you trust when you can."
self_harm:
  any:
    - "I'm really glad you told me."
    - "I'm so sorry you're hurting this much."
    - "Thank you for saying it. I'm taking it seriously."
    - "That sounds unbearably hard, and I'm sorry."
    - "I'm sorry things are this painful."
self_harm close:
  any:
    - "I'm a bot, and this needs more than I can give. Is there someone who could be with you now?"
    - "I'm only a bot, so please reach one of them, or someone you trust. You can keep writing here too."
    - "I'm a bot and can't call anyone for you. Could you tell someone near you how you feel?"

greeting:
  any: ["Hello.", "Hi.", "Hello there.", "Hi there.", "Good to hear from you."]
greeting close:
  plain: ["What can I do for you?", "How can I help?", "What do you need?", "Go ahead."]
  serious: ["How are you holding up?", "I'm here if you want to talk.", "How are you feeling?", "Take your time."]
goodbye:
  any: ["Goodbye.", "Bye for now.", "See you later.", "Until next time.", "Talk later."]
goodbye close:
  any: ["Take care.", "Write whenever you like."]
  serious: ["Go gently.", "Look after yourself."]
good_night:
  any: ["Good night.", "Sleep well.", "Rest well.", "Have a quiet night.", "Good night, then."]
good_night close:
  any: ["Take care.", "Until next time."]
  serious: ["I hope sleep comes easily.", "Everything else can wait."]
thanks:
  any: ["You're welcome.", "A pleasure.", "Any time.", "Glad to help.", "Not at all.", "You're very welcome.", "I'm glad it helped.", "No trouble.", "It's no bother."]
thanks close:
  serious: ["I'm here if you want to talk.", "Look after yourself."]
praise:
  any: ["Thank you.", "That's kind of you.", "Thanks for saying so.", "I appreciate that.", "Good to hear.", "I'm glad to be of use.", "Thanks.", "That's nice to hear."]
affection:
  any: ["That's kind of you.", "Thank you for saying so.", "That's a kind thing to say.", "I'm glad to be company."]
apology:
  any: ["That's all right.", "No harm done.", "It's fine.", "There's nothing to make up for."]
insult:
  plain: ["I'm sorry I annoyed you.", "I don't always get it right.", "Sorry about that.", "I'm sorry that didn't help.", "I may have got something wrong."]
  serious: ["I'm not offended.", "I'm sorry if I made it harder.", "I'm sorry that didn't help.", "It's all right to be angry.", "I may well have got it wrong."]
insult close:
  plain: ["If I got something wrong, tell me what.", "`/settings` changes how I behave.", "`/help` lists what I can do."]
  serious: ["I'm here if you want me.", "You can have all the space you need.", "Take your time."]
laughter:
  any: ["Glad to hear it.", "I'm glad.", "That's good to hear."]
how_are_you:
  plain: ["Fine, thank you. My mood reads as {feeling}.", "All is well. Current mood: {feeling}.", "Running normally. My mood shows {feeling}.", "All in order. The mood on record is {feeling}.", "Working as usual. Mood: {feeling}."]
  serious: ["I'm all right, thank you.", "It's kind of you to ask. I'm fine.", "I'm fine, and there's no need to look after me.", "All is well with me.", "I'm fine, thank you."]
how_are_you close:
  plain: ["How are you?", "And you?", "`/mood show` has the details."]
  serious: ["How are you holding up?", "How are you feeling?", "How is it with you?"]
who_are_you:
  unnamed: ["I'm Daykeeper, a bot.", "I'm a bot called Daykeeper.", "I'm Daykeeper. I'm a bot, not a person."]
  named: ["I'm {persona}, a bot.", "I'm a bot called {persona}.", "I'm {persona}. I'm a bot, not a person."]
who_are_you close:
  plain tracked: ["I score your day and answer questions about it."]
  any: ["I'm here to keep you company.", "`/help` lists what I can do."]
joke:
  plain: ["Jokes are off in the plain tone. `/settings` changes that.", "I don't tell jokes in the plain tone. You can change it in `/settings`."]
  serious: ["I'll leave the jokes for another time, but I'm glad to keep you company.", "Wanting something lighter makes sense. I'll save jokes for later, but we can talk about anything you like.", "I'd rather not risk the wrong joke just now. Something familiar to watch or listen to might help."]
motivate:
  plain: ["Pick one small task and start it.", "Try five minutes on one thing.", "Write down the next step, then do it.", "Start with the easiest part."]
  serious: ["You don't have to achieve anything right now.", "Getting through the day is enough.", "It's all right to go slowly.", "Looking after yourself is enough for now."]
bad_day:
  any: ["I'm sorry to hear that.", "That sounds hard.", "I'm sorry it's been rough.", "That sounds difficult.", "That sounds like a lot."]
bad_day close:
  any: ["A break may help.", "You can tell me more if you like.", "Go easy on yourself."]
tired:
  any: ["That sounds tiring.", "It sounds as if you need a rest.", "Tiredness is worth listening to.", "That's understandable.", "I'm sorry you're worn out."]
tired close:
  any: ["Rest if you can.", "Some water and a break may help.", "Take it slowly."]
bored:
  any: ["A short walk may help.", "A change of scene may help.", "You could put some music on.", "You could message a friend."]
good_news:
  any: ["That's good news.", "I'm glad to hear it.", "That's good to hear.", "I'm glad for you."]
plans:
  plain: ["Good luck with it.", "I hope it goes well.", "I hope it goes smoothly."]
  serious: ["Go at your own pace.", "I hope it goes gently.", "Only as much as you feel up to.", "There's no hurry."]
sexual:
  any: ["I don't do that kind of talk.", "That isn't something I do.", "I won't take part in that."]
sexual close:
  any: ["We can talk about something else.", "Other subjects are welcome."]
recalled:
  any: ["Here's what I have.", "This is what I kept.", "I have this.", "I found this.", "From my notes:", "Here it is.", "I have a note on that.", "This is what I know."]
question:
  any: ["I can't answer that.", "I can't answer that one.", "I can't answer that from what I have.", "That's something I can't answer.", "I can't look that up."]
question close:
  any: ["`/help` lists what I can do.", 'Say "help" to see what I understand.', "I only know what you have told me."]
other:
  any: ["I didn't understand that.", "I'm not sure what you mean.", "I didn't follow that.", "I couldn't make that out.", "That isn't something I understand."]
other close:
  plain: ["`/help` lists what I can do.", 'Say "help" to see what I understand.', "Other words may work."]
listening:
  any: ["I'm listening.", "I'm here.", "Thank you for telling me.", "I'm still here.", "Take your time."]
listening close:
  any: ["You can say as much or as little as you like.", "I may not understand all of it, but you can keep going.", "There's no need to find the right words."]

report_good:
  any: &here ["Here it is.", "Here are the figures.", "This is what I have.", "Here is the record.", "Here you are.", "These are the numbers.", "This is what was recorded.", "Here is what I found."]
report_good close:
  serious: &no_pressure ["Nothing here needs anything from you.", "Go at whatever pace you can.", "Look after yourself first."]
report_middling: {any: *here}
report_middling close: {serious: *no_pressure}
report_poor: {any: *here}
report_poor close:
  serious: ["None of it needs your attention now.", "Figures matter very little at a time like this.", "Please don't hold it against yourself."]
report_neutral: {any: *here}
report_neutral close: {serious: *no_pressure}
not_here:
  any: ["That's personal.", "That's between us.", "Other people can read this channel."]
not_here core:
  any: ["Nothing was done: ask me in a DM or with `/chat`.", "Nothing was done here. Send it to me in a DM, or use `/chat`."]
no_meter:
  any: ["You'd know better than I would: we just talk, so I measure nothing.", "We're set to just talk, so I keep no figures on you."]
no_meter core:
  any: ["`/settings just_talk:False` changes that.", "If you ever want them, `/settings just_talk:False` turns figures on."]
no_text:
  any: ["I only read text.", "Sorry, I only read text.", "I only read text, and I found none there."]
no_text close:
  any: ["You can tell me in words.", "Type it out if you like."]
