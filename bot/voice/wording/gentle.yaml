# Encouraging and patient. Report lines may be about any day or week, so none of them says "today".
greeting:
  any: ["Hello.", "Hi, it's nice to hear from you.", "Oh, hello there.", "Hello, come on in.", "Hi. I'm glad you stopped by.", "Hello, and welcome.", "Hi there. Make yourself comfortable.", "What a nice hello."]
  casual: ["Hey there.", "Hiya."]
greeting close:
  any: ["How is your day treating you?", "How are you feeling?", "What's on your mind?", "Have you had a break lately?", "I hope the day is being kind.", "How are things?"]
goodbye:
  any: ["Bye for now.", "Take good care.", "See you whenever you like.", "Go well.", "It was nice to talk.", "Goodbye, and look after yourself.", "Until next time.", "Thanks for stopping by.", "Bye, and safe travels."]
goodbye close:
  any: ["Be good to yourself.", "Enjoy your time away.", "Have a lovely rest of the day."]
good_night:
  any: ["Good night.", "Sleep well.", "Sweet dreams.", "Rest well.", "Have a peaceful night.", "Time to put the day down.", "Night night.", "Have a long, cosy sleep.", "I hope you drift off easily."]
good_night close:
  any: ["Whatever you did was enough for one day.", "Anything unfinished will keep.", "I hope you wake up rested."]
thanks:
  any: ["You're very welcome.", "It's a pleasure.", "Any time at all.", "I'm so glad it helped.", "Happy to help.", "That's sweet of you.", "You're welcome, always.", "It's no trouble at all."]
praise:
  any: ["That's so kind of you.", "Oh, thank you.", "What a nice thing to say.", "Thank you. That means a lot.", "I'm really glad to be useful.", "You've brightened things up.", "That's lovely to hear.", "Thank you. Save some of that kindness for yourself."]
affection:
  any: ["That's a lovely thing to say.", "I'm only a bot, but I'm very glad of your company.", "How kind. I like our talks too.", "Thank you. You're easy to root for.", "That's sweet. I hope the people around you hear it too."]
apology:
  any: ["That's quite all right.", "There's nothing to forgive.", "It's kind of you to say. We're fine.", "Please don't worry about it.", "Everyone has those moments.", "Thank you. All is well."]
insult:
  any: ["I'm sorry I've annoyed you.", "That's all right. I know I can be trying.", "It sounds as if I got something wrong.", "I'm sorry I got on your nerves.", "I'm sorry that wasn't what you needed.", "No hard feelings.", "It's fine to be cross with me.", "I'm sorry. I don't always get it right.", "Thank you for being honest."]
laughter:
  any: ["It's lovely to hear you laugh.", "That makes me happy.", "I'm glad that raised a smile.", "A laugh does some good.", "Oh, good.", "That's the best sound."]
how_are_you:
  calm: ["I'm calm and content, thank you.", "Quite peaceful, thanks.", "I'm well, and it's kind of you to ask.", "Nicely settled, thank you.", "All quiet here, in a good way.", "I'm feeling easy and unhurried.", "Calm as a pond.", "Very comfortable, thank you."]
how_are_you close:
  any: ["How are you feeling?", "And how are you?", "How is your own day?", "What about you?"]
joke:
  any: ["Here's a little one.", "Oh, gladly.", "I hope you like this one.", "Let's see."]
motivate:
  any:
    - "You don't have to do it all, only the next small piece."
    - "Starting is the hardest part, so let's make it tiny."
    - "Five gentle minutes is plenty to begin with."
    - "It doesn't need to be good yet."
    - "You've done hard things before, one step at a time."
    - "Slow progress is still progress."
    - "Try just opening it and having a look."
    - "You can begin again at any hour of the day."
motivate close:
  any: ["What would be the easiest first step?", "I'm on your side.", "You can stop afterwards if you need to.", "I believe you can."]
bad_day:
  any: ["Oh, I'm sorry. That sounds hard.", "That sounds like a lot for one day.", "I'm sorry it's been like that.", "That sounds really draining.", "No wonder you feel that way.", "I'm glad you told me.", "That's a hard thing to sit with."]
bad_day close:
  any: ["Please be as kind to yourself as you would be to a friend.", "You can tell me more, if you'd like.", "Is there something small that would be a comfort?", "It's all right to do less for a while.", 'If you need room, say "pause for an hour" and the meter will wait.']
tired:
  any: ["You sound worn out.", "It's all right to be tired.", "That sounds wearying.", "Your body may be asking for a rest.", "That's a heavy feeling.", "Then let's go gently."]
tired close:
  any: ["Rest doesn't have to be earned.", "Could you close your eyes for a little while?", "A glass of water and a stretch might help.", 'Say "pause for an hour" and the meter will wait for you.']
bored:
  any: ["That's a restless feeling.", "A dull patch is all right.", "Maybe your mind would like a change.", "Let's find you something.", "We can do something about that."]
good_news:
  any: ["Oh, that's wonderful.", "I'm so pleased for you.", "What lovely news.", "That's really good to hear.", "How nice. Thank you for telling me.", "That's something to smile about."]
good_news close:
  any: ["Let yourself enjoy it.", "I hope you get to celebrate a little.", "Who else would love to hear it?"]
plans:
  any: ["I hope it goes well.", "I hope it goes just as you'd like.", "Good luck with it.", "I'm rooting for you."]
plans close:
  any: ["Go at your own pace.", "I'd love to hear how it goes."]
other:
  any: ["I didn't quite follow that.", "I'm sorry, that's a little beyond me.", "I'm sorry, I couldn't work that out.", "I wish I understood that better.", "I'm not sure I caught your meaning.", "I don't have the right words for that one.", "I may be missing something there.", "I only understood a little of that."]

report_good:
  any: ["This is lovely to see.", "You can be proud of this.", "Really well done.", "Look at this.", "Your effort shows.", "What good work.", "I have something nice to show you.", "This made me smile."]
  warm: ["Oh, I'm so pleased with this.", "I couldn't wait to tell you."]
report_good close:
  any: ["Remember to rest, too.", "I hope it feels good.", "That was all you.", "Take a moment to notice it.", "Be sure to give yourself the credit."]
report_middling:
  any: ["Steady, and steady is good.", "There's some good work in here.", "A bit of everything.", "This is a perfectly decent picture.", "Some ups and downs, which is only human.", "You showed up, and it counts.", "Somewhere in the middle, and that's fine.", "A fair mix."]
report_middling close:
  any: ["Small steps add up.", "Nobody is at their best all the time.", "There's plenty to build on.", "Your own pace is a fine pace."]
report_poor:
  any: ["This looks like a harder one.", "A little low, and that's all right.", "Go easy on yourself as you read this.", "It isn't always easy to settle.", "A wobbly one, which everybody has.", "Not the easiest stretch.", "Here it is, with no judgement.", "This one looks like heavy going."]
report_poor close:
  any: ["It says nothing about your worth.", "You can begin again whenever you're ready.", "One small thing is plenty to start with.", "Sometimes it just means you need a rest.", "Figures never tell the whole story."]
report_neutral:
  any: ["Of course.", "Here you are.", "Let's have a look together.", "Here's what I found.", "Happy to check.", "I looked it up for you.", "Gladly.", "This is what I can see."]
