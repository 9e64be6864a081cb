"""The joint trees that well-known tools make, in a shorthand that `support.zoo` builds rigs from.

A line is a parent and a chain that hangs from it. A joint is `name@place` or `name@place=role`. A place is a landmark,
or `a~b.3`, three tenths of the way from one to another. `!` marks a joint that moves no skin. A line with `{}` is made
for both sides. Each convention is its words for left and right, the names of its palm and finger bones, and its lines.
"""

CONVENTIONS = {
    "mixamo": (
        "Left Right",
        "{}Hand{finger}{n}",
        """
        - Hips@pelvis=hips Spine@pelvis~collar.2=spine Spine1@pelvis~collar.45=chest Spine2@pelvis~collar.7=upperChest
        Spine2 Neck@neck=neck Head@head=head !HeadTop_End@crown
        Spine2 {}Shoulder@clavicle=Shoulder {}Arm@shoulder=UpperArm {}ForeArm@elbow=LowerArm {}Hand@wrist=Hand
        Hips {}UpLeg@hip=UpperLeg {}Leg@knee=LowerLeg {}Foot@ankle=Foot {}ToeBase@ball=Toes !{}Toe_End@toe
        """,
    ),
    "unreal": (
        "l r",
        "{finger}_metacarpal_{} {finger}_0{n}_{}",
        """
        - !root@origin pelvis@pelvis=hips spine_01@pelvis~collar.1=spine spine_02@pelvis~collar.25
        spine_02 spine_03@pelvis~collar.42=chest spine_04@pelvis~collar.6 spine_05@pelvis~collar.8=upperChest
        spine_05 neck_01@neck=neck neck_02@neck~head.5 head@head=head
        spine_05 clavicle_{}@clavicle=Shoulder upperarm_{}@shoulder=UpperArm lowerarm_{}@elbow=LowerArm
        lowerarm_{} hand_{}@wrist=Hand
        upperarm_{} upperarm_twist_01_{}@shoulder~elbow.33
        upperarm_{} upperarm_twist_02_{}@shoulder~elbow.66
        lowerarm_{} lowerarm_twist_01_{}@elbow~wrist.66
        pelvis thigh_{}@hip=UpperLeg calf_{}@knee=LowerLeg foot_{}@ankle=Foot ball_{}@ball=Toes
        thigh_{} thigh_twist_01_{}@hip~knee.5
        calf_{} calf_twist_01_{}@knee~ankle.5
        root !ik_foot_root@origin
        ik_foot_root !ik_foot_{}@ankle
        root !ik_hand_root@origin
        ik_hand_root !ik_hand_{}@wrist
        """,
    ),
    "rigify_deform": (
        "L R",
        "DEF-palm.{finger}.{} DEF-f_{finger}.0{n}.{}",
        """
        - !root@origin DEF-spine@pelvis=hips DEF-spine.001@pelvis~collar.25=spine DEF-spine.002@pelvis~collar.5=chest
        DEF-spine.002 DEF-spine.003@pelvis~collar.7=upperChest DEF-spine.004@neck=neck DEF-spine.005@neck~head.5
        DEF-spine.005 DEF-spine.006@head=head
        DEF-spine DEF-pelvis.{}@pelvis
        DEF-spine.003 DEF-breast.{}@breast
        DEF-spine.003 DEF-shoulder.{}@clavicle=Shoulder DEF-upper_arm.{}@shoulder=UpperArm
        DEF-upper_arm.{} DEF-upper_arm.{}.001@shoulder~elbow.5 DEF-forearm.{}@elbow=LowerArm
        DEF-forearm.{} DEF-forearm.{}.001@elbow~wrist.5 DEF-hand.{}@wrist=Hand
        DEF-spine DEF-thigh.{}@hip=UpperLeg DEF-thigh.{}.001@hip~knee.5 DEF-shin.{}@knee=LowerLeg
        DEF-shin.{} DEF-shin.{}.001@knee~ankle.5 DEF-foot.{}@ankle=Foot DEF-toe.{}@ball=Toes
        """,
    ),
    "rigify_full": (
        "L R",
        "DEF-f_{finger}.0{n}.{}",
        """
        - !root@origin !torso@pelvis=hips !hips@pelvis~collar.1 !ORG-spine@pelvis
        torso !spine_fk.002@pelvis~collar.4=spine !spine_fk.003@pelvis~collar.7=chest
        spine_fk.003 !neck@neck=neck DEF-head@head=head
        spine_fk.003 DEF-spine.003@pelvis~collar.7
        spine_fk.003 !ORG-shoulder.{}@clavicle=Shoulder DEF-upper_arm.{}@shoulder=UpperArm
        ORG-shoulder.{} DEF-shoulder.{}@clavicle
        DEF-upper_arm.{} DEF-upper_arm.{}.001@shoulder~elbow.5 DEF-forearm.{}@elbow=LowerArm
        DEF-forearm.{} DEF-forearm.{}.001@elbow~wrist.5 DEF-hand.{}@wrist=Hand
        ORG-shoulder.{} !ORG-upper_arm.{}@shoulder !ORG-forearm.{}@elbow !ORG-hand.{}@wrist
        ORG-shoulder.{} !upper_arm_fk.{}@shoulder !forearm_fk.{}@elbow !MCH-hand_fk.{}@wrist !hand_fk.{}@wrist
        ORG-spine !ORG-thigh.{}@hip !ORG-shin.{}@knee !ORG-foot.{}@ankle !ORG-toe.{}@ball
        ORG-spine !thigh_fk.{}@hip !shin_fk.{}@knee !MCH-foot_fk.{}@ankle !foot_fk.{}@ankle !toe_fk.{}@ball
        ORG-spine DEF-thigh.{}@hip=UpperLeg DEF-thigh.{}.001@hip~knee.5 DEF-shin.{}@knee=LowerLeg
        DEF-shin.{} DEF-shin.{}.001@knee~ankle.5 DEF-foot.{}@ankle=Foot DEF-toe.{}@ball=Toes
        root !foot_ik.{}@ankle !foot_spin_ik.{}@ball !foot_heel_ik.{}@ankle
        root !thigh_ik_target.{}@pole
        root !hand_ik.{}@wrist
        """,
    ),
    "biped": (
        "L R",
        "Bip01_{}_Finger{digit}{n}",
        """
        - !Bip01@pelvis Bip01_Pelvis@pelvis=hips Bip01_Spine@pelvis~collar.2 Bip01_Spine1@pelvis~collar.45=spine
        Bip01_Spine1 Bip01_Spine2@pelvis~collar.7=chest Bip01_Neck@neck=neck Bip01_Head@head=head !Bip01_HeadNub@crown
        Bip01 !Bip01_Footsteps@origin
        Bip01_Neck Bip01_{}_Clavicle@clavicle=Shoulder Bip01_{}_UpperArm@shoulder=UpperArm
        Bip01_{}_UpperArm Bip01_{}_Forearm@elbow=LowerArm Bip01_{}_Hand@wrist=Hand
        Bip01_{}_UpperArm Bip01_{}_ForeTwist@elbow Bip01_{}_ForeTwist1@elbow~wrist.5
        Bip01_Spine Bip01_{}_Thigh@hip=UpperLeg Bip01_{}_Calf@knee=LowerLeg Bip01_{}_Foot@ankle=Foot
        Bip01_{}_Foot Bip01_{}_Toe0@ball=Toes !Bip01_{}_Toe0Nub@toe
        """,
    ),
    "daz": (
        "l r",
        "{}Carpal{digit} {}{finger}{n}",
        """
        - !hip@pelvis~collar.1=hips abdomenLower@pelvis~collar.15=spine abdomenUpper@pelvis~collar.3
        abdomenUpper chestLower@pelvis~collar.48=chest chestUpper@pelvis~collar.75=upperChest
        chestUpper neckLower@neck=neck neckUpper@neck~head.5 head@head=head lowerJaw@jaw
        head {}Eye@eye=Eye
        chestLower {}Pectoral@breast
        chestUpper {}Collar@clavicle=Shoulder {}ShldrBend@shoulder=UpperArm {}ShldrTwist@shoulder~elbow.45
        {}ShldrTwist {}ForearmBend@elbow=LowerArm {}ForearmTwist@elbow~wrist.5 {}Hand@wrist=Hand
        hip pelvis@pelvis~collar.14
        pelvis {}ThighBend@hip=UpperLeg {}ThighTwist@hip~knee.45 {}Shin@knee=LowerLeg {}Foot@ankle=Foot
        {}Foot {}Metatarsals@ankle~ball.2 {}Toe@ball=Toes {}BigToe@ball~toe.5
        """,
    ),
    "character_creator": (
        "L R",
        "CC_Base_{}_{finger}{n}",
        """
        - !CC_Base_BoneRoot@origin !CC_Base_Hip@pelvis=hips CC_Base_Waist@pelvis~collar.15=spine
        CC_Base_Waist CC_Base_Spine01@pelvis~collar.3=chest CC_Base_Spine02@pelvis~collar.6=upperChest
        CC_Base_Spine02 CC_Base_NeckTwist01@neck=neck CC_Base_NeckTwist02@neck~head.5 CC_Base_Head@head=head
        CC_Base_Head !CC_Base_FacialBone@head CC_Base_JawRoot@jaw
        CC_Base_FacialBone CC_Base_{}_Eye@eye
        CC_Base_Spine02 CC_Base_{}_Clavicle@clavicle=Shoulder !CC_Base_{}_Upperarm@shoulder=UpperArm
        CC_Base_{}_Upperarm !CC_Base_{}_Forearm@elbow=LowerArm CC_Base_{}_Hand@wrist=Hand
        CC_Base_{}_Upperarm CC_Base_{}_UpperarmTwist01@shoulder CC_Base_{}_UpperarmTwist02@shoulder~elbow.5
        CC_Base_{}_Forearm CC_Base_{}_ForearmTwist01@elbow CC_Base_{}_ForearmTwist02@elbow~wrist.5
        CC_Base_{}_Forearm CC_Base_{}_ElbowShareBone@elbow
        CC_Base_Hip CC_Base_Pelvis@pelvis
        CC_Base_Pelvis !CC_Base_{}_Thigh@hip=UpperLeg !CC_Base_{}_Calf@knee=LowerLeg CC_Base_{}_Foot@ankle=Foot
        CC_Base_{}_Foot CC_Base_{}_ToeBase@ball=Toes CC_Base_{}_BigToe1@ball~toe.4
        CC_Base_{}_Thigh CC_Base_{}_ThighTwist01@hip CC_Base_{}_ThighTwist02@hip~knee.5
        CC_Base_{}_Calf CC_Base_{}_CalfTwist01@knee CC_Base_{}_CalfTwist02@knee~ankle.5
        """,
    ),
    "makehuman": (
        "L R",
        "metacarpal{digit}.{} finger{digit}-{n}.{}",
        """
        - root@pelvis=hips spine05@pelvis~collar.05=spine spine04@pelvis~collar.2 spine03@pelvis~collar.39=chest
        spine03 spine02@pelvis~collar.55 spine01@pelvis~collar.75=upperChest
        spine01 neck01@neck=neck neck02@neck~head.3 neck03@neck~head.6 head@head=head jaw@jaw
        head eye.{}@eye=Eye
        spine01 clavicle.{}@clavicle=Shoulder shoulder01.{}@clavicle~shoulder.55 upperarm01.{}@shoulder=UpperArm
        upperarm01.{} upperarm02.{}@shoulder~elbow.3 lowerarm01.{}@elbow=LowerArm lowerarm02.{}@elbow~wrist.5
        lowerarm02.{} wrist.{}@wrist=Hand
        root pelvis.{}@pelvis upperleg01.{}@hip=UpperLeg upperleg02.{}@hip~knee.22 lowerleg01.{}@knee=LowerLeg
        lowerleg01.{} lowerleg02.{}@knee~ankle.5 foot.{}@ankle=Foot toe1-1.{}@ball=Toes
        """,
    ),
    "mmd": (
        "左 右",
        "{}{kanji}{n}",
        """
        - !全ての親@origin !センター@origin~pelvis.7=hips 上半身@pelvis~collar.25=spine 上半身2@pelvis~collar.5=chest
        上半身2 首@neck=neck 頭@head=head
        頭 {}目@eye=Eye
        上半身2 !{}肩P@clavicle {}肩@clavicle=Shoulder !{}肩C@shoulder {}腕@shoulder=UpperArm {}腕捩@shoulder~elbow.6
        {}腕捩 {}ひじ@elbow=LowerArm {}手捩@elbow~wrist.6 {}手首@wrist=Hand
        センター 下半身@pelvis~collar.25
        下半身 {}足@hip=UpperLeg {}ひざ@knee=LowerLeg {}足首@ankle=Foot {}つま先@ball=Toes
        全ての親 !{}足IK@ankle !{}つま先IK@toe
        """,
    ),
    "smpl": (
        "L R",
        "",
        """
        - Pelvis@pelvis~collar.15=hips Spine1@pelvis~collar.35=spine Spine2@pelvis~collar.6=chest
        Spine2 Spine3@pelvis~collar.7=upperChest Neck@neck=neck Head@head=head
        Spine3 {}_Collar@clavicle=Shoulder {}_Shoulder@shoulder=UpperArm {}_Elbow@elbow=LowerArm {}_Wrist@wrist=Hand
        {}_Wrist {}_Hand@knuckles
        Pelvis {}_Hip@hip=UpperLeg {}_Knee@knee=LowerLeg {}_Ankle@ankle=Foot {}_Foot@ball=Toes
        """,
    ),
    "xsens": (
        "Left Right",
        "",
        """
        - Pelvis@pelvis=hips L5@pelvis~collar.2=spine L3@pelvis~collar.45=chest T12@pelvis~collar.62
        T12 T8@pelvis~collar.75=upperChest Neck@neck=neck Head@head=head !Head_end@crown
        T8 {}Shoulder@clavicle=Shoulder {}UpperArm@shoulder=UpperArm {}ForeArm@elbow=LowerArm {}Hand@wrist=Hand
        {}Hand !{}Hand_end@fingertips
        Pelvis {}UpperLeg@hip=UpperLeg {}LowerLeg@knee=LowerLeg {}Foot@ankle=Foot {}Toe@ball=Toes !{}Toe_end@toe
        """,
    ),
    "kinect": (
        "Left Right",
        "",
        """
        - SpineBase@pelvis=hips SpineMid@pelvis~collar.55=spine SpineShoulder@collar=chest Neck@neck=neck Head@head=head
        SpineShoulder Shoulder{}@shoulder=UpperArm Elbow{}@elbow=LowerArm Wrist{}@wrist=Hand Hand{}@wrist~knuckles.7
        Hand{} HandTip{}@fingertips
        Wrist{} Thumb{}@Thumb2
        SpineBase Hip{}@hip=UpperLeg Knee{}@knee=LowerLeg Ankle{}@ankle=Foot Foot{}@ball=Toes
        """,
    ),
    "roblox": (
        "Left Right",
        "",
        """
        - !Root@origin !HumanoidRootNode@pelvis~collar.2 LowerTorso@pelvis=hips UpperTorso@pelvis~collar.2=spine
        UpperTorso Head@neck=head
        UpperTorso {}UpperArm@shoulder=UpperArm {}LowerArm@elbow=LowerArm {}Hand@wrist=Hand
        LowerTorso {}UpperLeg@hip=UpperLeg {}LowerLeg@knee=LowerLeg {}Foot@ankle=Foot
        """,
    ),
    "detached_feet": (
        "L R",
        "",
        """
        - !Root@origin Bassin@pelvis=hips Torse@pelvis~collar.5=spine Cou@neck=neck Tête@head=head !Tête_end@crown
        Torse Épaule.{}@clavicle=Shoulder Bras.{}@shoulder=UpperArm AvantBras.{}@elbow=LowerArm Main.{}@wrist=Hand
        Bassin Cuisse.{}@hip=UpperLeg Tibia.{}@knee=LowerLeg !Tibia.{}_end@ankle
        Root Pied.{}@ankle=Foot !Pied.{}_end@toe
        Root !Pole.{}@pole
        """,
    ),
    "minimal": (
        "l r",
        "",
        """
        - body@pelvis=hips
        body arm1_{}@shoulder=UpperArm arm2_{}@elbow=LowerArm
        body leg1_{}@hip=UpperLeg leg2_{}@knee=LowerLeg leg3_{}@ankle=Foot
        """,
    ),
}
