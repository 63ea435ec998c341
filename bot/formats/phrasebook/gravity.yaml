# Serious talk. When in doubt, a phrase belongs here: a needless gentle reply costs less than a joke at a funeral.

self_harm: |
  suicide, suicidal, suicidality, sewerslide, sewer slide, unalive, unalived, unaliving, unalives, kms, kmsing
  selfharm, selfharmed, selfharms, selfharming
  self harm/harming/harmed/harms/injury/injure/delete/deletion/exit/mutilation, overdose, overdosed, overdosing
  to od $, od on, noose, ideation
  kill/kills/killing/killed/hang/hanging/hanged/hung/shoot/shooting/shot/drown/drowning/off/offing/offed/end/ending/stab/poison/strangle/suffocate/delete/erase/neck/top/rope/starve/starving/unlive @self
  hurt/hurts/hurting/harm/harming/harms/harmed/cut/cuts/cutting/burn/burning/burned/burnt/hit/hitting/injure/injuring @self
  do/does/doing/did something to @self, do/doing/does something stupid/drastic/permanent to/tonight/$, danger to @self
  safe with/from/around/by @self, keep @self safe, trust @self with/alone/around/tonight
  @want die/disappear/vanish/be_dead/not_exist/not_be_here/not_wake/never_wake/not_be_alive/stop_existing/stop_living/stop_breathing/cease/sleep_forever/be_gone/end_things/end_everything/bleed
  should/will/might/could die $, let me die, hope i die, wish/wishes/wishing i/he/she/they * dead/died/gone/die
  wish/wishing i * never/not * born/exist/existed/alive/here/wake, never been born, rather be dead
  end/ending/ended/ends it all, end/ending/ended/take/taking/took/taken/takes my/his/her/their own? life
  @want/going_to/about/of/to/might/should/will/could end/ending it $, end/ending it tonight/today/soon/for_good
  think/thinking/thought/thoughts about/of dying/death/ending/jumping/not_being/not_existing/disappearing/cutting/my_death/my_funeral
  not want/wants to live/exist/be_alive/be_here/be_around/wake_up/go_on/keep_going/keep_living/continue_living/breathe/see_tomorrow
  no longer want/wants to live/be/exist, not feel like living/existing
  tired/sick/done of/with living/life/being_alive/existing/breathing, hate being alive, not worth living
  life * not worth
  no/any reason/point/will to/in/of? live/living/go_on/going_on/being_alive/stay_alive/keep_going/be_here/life/existing/staying
  nothing left? to live for, point of/in living/life/being_alive/existing/going_on/staying_alive, will to live
  give/giving/given up on life/living, why am i alive/here $, not deserve to live/exist/be_alive, not be alive
  better/happier/easier/fine off? without me, better off dead
  better/happier/easier/relieved off? if/when/once i * dead/gone/died/disappeared/not/never
  nobody/no_one/anyone/not would/will? miss/notice/care/mourn/cry * if/when i * gone/died/dead/disappeared/die/vanished/not
  nobody/no_one/anyone would/will? miss me, not be missed, i am a burden, burden to/on everyone/my/them/people/others
  world * * without me, if i died/disappeared, when/after/once i am gone/dead
  sleep and never/not wake, never wake up, hope/hoping/wish/pray i do/will/would/did? not wake
  not mind * * * hit/died/dying/waking, not care if i die/live/died/wake
  not/never be here/around much_longer/anymore/for_long/long, not plan/planning on/to being/be here/around/alive
  not have to worry/deal/put about/with/up * me, my last day/night alive/on_earth, goodbye forever/cruel/world
  my final/last goodbye/goodbyes, goodbye/farewell note/notes/letter/letters, said/saying my goodbyes
  giving/gave/given away * my/his/her things/stuff/belongings/possessions
  giving/gave/given * my/his/her things/stuff/belongings away, be over soon for me, way out $, it will all be over
  jump/jumping/throw/throwing/step/stepping/walk/walking/drive/driving/swerve/swerving/crash/crashing @self/my_car? off/from/in_front_of/into a/the/this/my? bridge/roof/building/cliff/balcony/train/traffic/oncoming/truck/ledge/wall/tree
  standing/sitting/am on/at the/a ledge/bridge/edge/tracks
  slit/slitting/slash/cut/cutting my/his/her wrist/wrists/arms/arm/thighs/thigh/throat/legs/skin, blow my brains
  bullet in my, gun to my
  took/take/taking/swallowed/swallow/taken all/too_many/a_bunch/a_bottle/a_whole/the_whole/a_handful/a_lot/enough * * @means
  saving/saved/stockpiling/hoarding/counting/counted/collecting up? my/the? sleeping? @means, how many/much * @means
  @means * in my hand, @means * ready/lined, bought/got/have/tied a/the rope, lethal dose, painless way/ways
  ways/way/how to die, started/been/am/is/keep/stop cutting again? $, cut again, urge/urges to cut/hurt/burn/jump
  @want cut $, fresh cuts/scars, cuts/scars on my/her/his arms/wrists/thighs/arm, relapsed on/with sh
  my/an/last attempt last/on_my_life, i/he/she attempted $, pain to stop/end, make the pain stop
  not/never trust @self, dark thoughts, the urges, not feel safe alone/with_myself
  not see myself * * here/alive/living/making/around, not care whether/if i live/die, not plan on making it
  not be a problem/burden/bother * much_longer/anymore/for_long/soon, not see/make/reach * my next birthday
  point in/of me being/living/existing, why should/do i keep/bother/go_on living, why keep living, can not keep living
  living hurts, reason to stay $, nothing keeping me here/alive, not belong in this world, world does not need me
  free/rid of me soon, should not exist, should not have been born, out of this life, done with this life
  do life anymore, log off from life, disappear/sleep/asleep/gone forever
  come to my funeral, my own death/funeral, death sounds/seems/feels peaceful/nice/easier/like/good
  dying would/sounds/seems, join my/him/her/them * in heaven, looking/staring at the/my @means
  wrote/written/writing/left * letters/notes to/for everyone/my_family, written/wrote the/my note $
  cuts/scars on * * wrist/wrists, make myself bleed, punish/punishing myself, until it/i bleeds/bleed, voices * me to
  afraid/scared of what i will/might/could do, deserve * life without me, happier/better/easier off? if i was/were not
  tell my family/mom/parents/kids i am sorry, this is goodbye, this is my last message, not hear from me again
  swallowed the whole, @loved_one * been/is/started cutting $, do something permanent, wish it would all end
  arm/arms/leg/wrist on purpose, not think i will be around/here/alive
  by tomorrow i will be gone, stepping off the/a platform/roof/bridge/ledge, on the roof * looking down, rope in my
  i end things/it $, survive another night/day $, affairs in order, not see morning, swallowed something i
  not come back ever, be better without her/him/me
  not have to * me after tonight/today/tomorrow/this, picked/set/chosen a date * * calm/peace
  stood/stand/standing on the/a bridge/ledge/roof/edge * * long/thinking/wondering, goodbye message/text/post
  only thing * * * blade/razor/cutting, want to be gone, not want to do this life, be dead by/soon
  wish i could sleep forever, easier/better to be? dead/die
  it will all be over soon, feel pain to feel, long sleeves * * * hide/sees/see/cover
  not expect/expecting to make/live/survive it? to/past/through/much, if i was/were not here/around/alive anymore/$
  she/he is a burden, you will not see me again, life is not for me, my time is up and, who gets my things/stuff
  relapsed * * thighs/arms/wrists
  not think i am going to be around/here/alive, if i was/were not in it/the_picture, if i was/were gone/dead
  not sure i want to be here/alive/around, sleep and stay asleep, point of/in waking up, reason to stick around
  hope/wish/hoping a/the? bus/car/truck/train hits/would_hit/runs me, not move if a car/bus/truck/train
  wish i could stop being $, switch/turn myself off, not be anyones/anyone/your/their problem/burden, more dead than alive
  last time you will hear from me, not need * * * where i am going, how i would do it $, have a plan and a date
  not feel safe around/with my @means/medication, hide the/my @means/knives, to my skin when, until i bleed
  deserve to be? hurt/suffer/bleed, notice/matter/care if i vanished/disappeared/was_not_here/was_gone, to/at my funeral
  i am a waste of oxygen/air/space/life, not plan on turning/reaching/seeing, myself not existing, not existing sounds/seems
  regret that? i? survived/surviving, wish * had worked last time, better off with the insurance, how high the bridge
  thinking about the train? tracks/bridge, done with being here, not want to wake up again/ever/tomorrow/anymore
# Serious alone; self-harm together with `finality`.
despair: |
  can not go on, can not do/take/handle/bear this/it/life/much anymore/any_more/any_longer/more
  can not keep going/living, can not cope
  i am/feel/felt hopeless/worthless/empty/numb/trapped/broken/dead_inside/unlovable
  feeling hopeless/worthless/empty/numb/trapped, no hope left/anymore/for_me/$, no way out, no future, see a future
  nothing matters, everything is/feels pointless/hopeless/meaningless/dark
  point of anything/anymore, point anymore, no point anymore/in_anything, falling apart, breaking down, rock bottom
  dark place, nobody/no_one loves/cares_about me, all alone, have nobody/no_one, nothing left, give up on everything
  done with everything, can not stop crying, been crying, crying all/every/for, cry/cried myself to
  not been able to get out of bed, my @loved_one od/odd/oded
  not get out of bed for/in/anymore, never get/gets/going_to_get better, @want it/everything all? to stop/end/be_over
  want/need it/everything/this all? to stop/end/be_over, i am not ok, hate being me, not eaten in/for, made my peace
  my affairs
finality: forever, for good, permanently, goodbye, last time, a plan, the note, a note, decided, @means, tonight
serious: |
  died, dies, dying, death, deaths, deceased, passed away, pass/passing away, @loved_one * passed/passing $
  @loved_one * passed last/this/on/yesterday/today/in/a/two/three/@number
  @loved_one * dead/die/killed/murdered/drowned/shot/stabbed, found * dead, was/got/been killed/murdered/shot/stabbed
  funeral, funerals, memorial, cremation, cremated, burial, buried my/our/him/her, bury/burying my/our/him/her, grief
  grieving, mourning, bereavement, bereaved, condolences, widow, widowed, obituary, eulogy, his/her grave/ashes/wake
  the wake $, cemetery, coffin, casket, urn
  lost/losing/lose my/our/a/the * @loved_one, lost/losing/lose him/her, @loved_one is/was/are gone, no longer with us
  did not make it $, @loved_one did/might/may/will not make it, not going to make it through
  put/putting * * * to sleep, put/putting/puts him/her/my/our/the * @loved_one? down $, be/being/was/got put down
  put/putting down my/our/the @loved_one, put/putting my/our/the @loved_one down, euthanized, euthanised, euthanize
  euthanasia, rainbow bridge, rest in peace, rip @loved_one, say/said/saying goodbye to my/our/him/her, miss my late
  my late @loved_one, weeks/months/days/long left? to live, not have long/much_time left
  gave/give/giving him/her @number/@amount * weeks/months/days, miscarriage, miscarried, stillborn, stillbirth
  no heartbeat, never woke up
  cancer, tumor, tumour, chemo, chemotherapy, radiotherapy, leukemia, leukaemia, lymphoma, melanoma, oncologist
  oncology, biopsy, malignant, metastatic, metastasized, terminally, terminal illness/diagnosis, is terminal, hospice
  palliative, stage 3/4/three/four, a lump/mass, diagnosed, diagnosis, hospital, hospitalized, hospitalised, icu
  intensive care, emergency room, the er, ambulance, paramedics, life support, ventilator, coma, surgery, an operation
  transplant, dialysis, stroke, heart attack/failure/condition, cardiac, aneurysm, seizure, seizures, epilepsy
  dementia, alzheimers, parkinsons, sclerosis, sepsis, pneumonia, covid, hiv, diabetes, chronic pain/illness
  autoimmune, illness, kidney/liver/organ failure, blood clot, chest pain/pains, can not breathe, coughing up? blood
  collapsed, unconscious, fainted, bleeding, concussion, paralyzed, amputated
  @loved_one is/got/fell/has_been/was sick/ill/unwell/hurt/injured/missing, i am/got/fell ill, i am sick $, high fever
  scan/scans/mri/bloodwork/results came back, doctor/doctors/vet found/said/says/think/thinks, has spread
  emergency vet, family/medical emergency, not doing well * doctors/hospital, took a turn
  broke/broken/fractured my/his/her/a leg/arm/hip/back/ankle/wrist/neck/ribs
  depression, depressed, depressive, panic/anxiety attack/attacks, my/severe/crippling anxiety, anxiety is
  breakdown $, mental/nervous/a breakdown, ptsd, flashbacks, trauma, bipolar, manic, psychosis, psychotic
  schizophrenia, hearing voices, psych ward, eating disorder, anorexia, anorexic, bulimia, purging, relapse, relapsed
  rehab, addiction, alcoholic, withdrawal, drinking again/every, mental health, crisis, hotline, dissociating
  hyperventilating, can not stop shaking
  abuse, abused, abusive, abuses, abusing, abuser, assault, assaulted, rape, raped, molested, groomed, harassed
  harassment, stalked, stalking me, bullied, bullying, domestic violence, violent
  @loved_one/@person/someone * hit/hits/hitting/beat/beats/beating/choked/slapped/punched/kicked/threatened/threatens/threatening/hurt/hurts/attacked/touched/touches/forced/shoved/strangled/drugged/grabbed/groped me/my_mom/us
  was/got/been attacked/mugged/robbed/beaten/jumped/spiked/arrested/deported/scammed/threatened
  afraid/scared/terrified of him/her, afraid/scared/terrified of my @loved_one, afraid/scared/terrified to go home
  afraid/scared/fear for my/her/his life/safety, not feel? safe, feel unsafe, bruises, restraining order, blackmail
  blackmailing, blackmailed, broke into, broken into, gunpoint, a shooting, in jail/prison, the police, threw * at me
  went missing
  evicted, eviction, evicting, homeless, foreclosure, kicked/kicking/threw/throwing me/us out
  got/being/getting kicked out, nowhere to live/go/stay/sleep, sleeping/living in my car
  lost/losing/lose my/our/his/her/the job/house/home/apartment/flat/everything/visa/savings/custody, lost everything
  can not afford/pay/make the/my? rent/food/groceries/meds/bills/to_eat, bankrupt, bankruptcy
  got/been/was/being/getting/am fired/sacked/canned/terminated/let_go/expelled/dismissed, fired/sacked/terminated me
  laid off, laid me off, layoffs, made redundant, they/company/work/boss let me go, out of a job
  not have a job anymore, position/role * eliminated/cut, unemployed
  house/home/apartment * fire/burned/burnt/flooded/destroyed, earthquake, evacuated, evacuate, bombing, air raid
  the war
  broke/breaking/broken/break up, breakup, dumped me, got/been dumped
  @loved_one/@person left/leaving/is_leaving me/us, @loved_one walked/moved out, @loved_one ended things/it, divorce
  divorced, divorcing, cheated/cheating on me, an affair, splitting/split up, separating, heartbroken, heart is broken
  called off the, relationship/marriage/engagement is? over/ended/ending, not love me anymore, disowned, accident
  car/bike/motorcycle crash/wreck, crashed/totaled/totalled my/the/his/her car/bike, hit by a, run/ran over by
  got run over, in a crash/wreck, something terrible/awful/horrible/bad happened
  terrible/devastating/awful/horrible news, devastated
  we/i lost @loved_one $, we/i lost @loved_one last/this/yesterday/today/on/to, lost his/her/their battle/fight
  slipped away in, crossed over/the_rainbow, scattered * ashes, @loved_one passing, anniversary of * * passing/death
  an orphan, first * without my/him/her/@loved_one, arrangements for @loved_one, nothing more/else they/we can do
  matter of days/weeks, found something/a on/in/shadow the/my/his/her/on, not going to get better, stopping treatment
  treatment is not working, comfort care, breathing machine, stopped breathing, heart stopped, incurable, inoperable
  benign, not walk again, losing my sight/hearing, chest is tight, was admitted, in critical condition, not woken up
  not have anywhere to live/sleep/go/stay, at/in a shelter, changed the locks, taking the/our house, can not feed
  no money * food, no income, clear/clean out my desk, caught fire, the flood, wedding is off, over between us
  seeing someone else, packed his/her bags, years * * she/he left, cut me off when, when he/she drinks
  when he/she is drunk, hiding from him/her, when i said no, hands on me, locked me in, not let me leave
  something in my drink, i am using again, myself throw up, not left my bed/room/house in/for
  never felt this/so alone/low, not feel anything anymore, how much more i can take
  @loved_one grave, never hear/see his/her voice/face again, a bad/serious/terrible crash/fall
  hit my/our @loved_one with, truck/car/bus hit us/me/him/her, run out of options, keeping him/her comfortable
  has/have * @number/@amount weeks/months left, cut my position/job/role, out of work, did things to me
  turned off the machines, worst * call of my life, feel/felt alone $, not felt ok in
  heart is? pounding/racing * can_not, explosions, @loved_one is getting worse, no food $
  mugged, made me/us redundant, @loved_one gone $, results/scan/news/prognosis were/was/is/are not good
  gave/gave_me the ring back, would have been his/her/their * birthday, did not consent, without my consent
  @loved_one has/is? died/dying/dies, not remember/recognize/recognise me anymore, shooting at my/our, a and e
  trouble breathing, lost my/her/his pregnancy
  my/his/her appendix, meningitis, overdosed, brain bleed/injury/damage, heart problems/disease
  terminated my contract, my contract * ended/terminated/cancelled, lost my/his/her mom/dad, mourn, passed on $
  fatal crash, murder of my, kidnapped, trafficked, hate crime, anxiety * bad/awful/unbearable, anxious * can not
  man/stranger/guy/someone grabbed/groped/attacked/followed me
  escorted me out, can not get air, fiance/fiancee called it off, i am drowning and, an empty chair
  where we/i will live/sleep, black eye
  final/last goodbye/goodbyes
# Figures of speech and shop talk: a match above that lies inside one of these does not count,
# and the weights alone then make nothing serious.
harmless: |
  @gadget is/has/was/are/keeps/keep/kept/almost/had/will/might/is_about_to/is_going_to? died/dies/dying/dead/death/die/collapsed
  it/that/this/thing died/dies, it is/keeps dying, dying/dead @gadget, dying to/for
  dying of/from laughter/boredom/embarrassment/cringe/thirst/hunger, dying/died laughing, i am dying haha/💀/😂/😭/🤣/here
  i died $, i died haha/💀/😂/to/in/like/@number/again/at/on, keep dying, died down/out
  bored/sick/tired/scared/worked/annoyed/talked/done/you/it/me to death, death of me
  death metal/star/note/stranding/stare/march/grip/by/screen/loop/match, screen/ring/kiss of death, sudden death
  died/dying a little/bit, died/dying inside, @want die of/from laughter/embarrassment/boredom/cringe
  @want die laughing, could die of/from, was/got killed by/in a/the? oom/kernel/boss/creeper/zombie/game/sniper
  @gadget * was/got/been killed/terminated
  cut/cutting @self some/a/off/short, cut @self shaving/cooking/chopping
  cut/burned/burnt @self on/while/with/making/cooking a/the/my? paper/stove/pan/oven/toast/coffee/tea/dinner/cooking/chopping/shaving
  burn/burning/burned/burnt @self out, shoot/shooting/shot @self in the foot, kill/killing/killed @self laughing
  hurt @self laughing/at_the_gym/lifting/running, drown/drowning @self in work/coffee/homework
  career/social/political suicide, suicide squad, @number kms, @amount/many kms
  overdose/overdosed/overdosing on caffeine/coffee/sugar/memes/candy, caffeine/coffee/sugar overdose
  not want to wake up early/at/so/before/for, not want to live in/with/there/near/at/on
  not want to be here at/in this/the? meeting/class/work/office/lecture
  not want to go on a/the/this/that/youtube/reddit/vacation, never wake up on/early/before/in/when/to
  giving/gave/given away my old, tired/sick/done of/with living in/with/on/at
  by/on accident, happy accident, stroke of, key/brush stroke
  broke/break/breaking/broken/split/splitting up the/my/this/a/into/tasks/work/it, break/broke/split it up
  a breakdown of/for/by, give/show/get/want/see me? a breakdown
  my/app/daily/weekly/day/time/usage/score/full/the/week breakdown, great depression, memorial day
  midlife/existential/identity crisis, crisis averted, bleeding edge, eyes are bleeding, got/am/getting fired up
  coffee/caffeine/phone/youtube/reddit/tiktok addiction/withdrawal
  diagnosed/diagnosis the/a/of? bug/issue/problem/leak, gave/give/giving/gives me a heart attack/$
  gave/give/giving/gives me a stroke/aneurysm/cancer, food coma, @gadget/@thing/this is cancer
  abusing/abuse/abused the/my/this? api/@gadget, hit/hits me up/with, beat/beats me at/in/to, left me on/a
  put/putting/puts me/my_laptop/my_computer/my_pc/it to sleep
  put/putting my/the @gadget/book/coffee/controller down/to_sleep, put/putting the/my kids/baby/kid/toddler to sleep
  i did not make it, lost my/the @loved_one toy/leash/keys/charger
  got/being/getting kicked out of the/a? game/call/server/lobby/meeting/zoom
  work/works/working/shift at/in a/the hospital, haha/💀/😂/🤣 i can not breathe, can not breathe haha/💀/😂/🤣
  @gadget/@thing is falling apart, nothing left to do, not safe for work, @loved_one is sick of
  @loved_one * dead tired/wrong/serious/set/asleep, cancer research/biology
  dying this is, villain/character dies, i am dying .? haha/this/that/so
  i am deceased, would/could die for, haha/💀/😂/🤣/😭 i am dying, i am dying .? 💀/😂/🤣/😭, ^ dying haha/💀/😂/🤣/😭, ^ dead $
  i am dead, feet/legs/back/head is/are killing me, hill * * die on, ride or die, dies at/in the end/movie/book/finale
  remind me to/at/in/on/every/tomorrow/tonight, set a/an reminder/timer/alarm
  black death, @gadget is on life support, vet/doctor says/said * * healthy/fine, i am shattered
  test/lab results were garbage/trash/noisy
